/** A small bell, made on the spot so that there is no file to load. */

const SECONDS = 1.2;
const PARTIALS = [
  { hertz: 880, volume: 0.12 },
  { hertz: 1320, volume: 0.05 },
  { hertz: 2370, volume: 0.02 },
];

let ringing = false;

/** Rings once, however many notifications arrive together and however many tabs hear of them. */
export async function chime() {
  // Browsers keep a page silent until the user has touched it.
  if (ringing || navigator.userActivation?.hasBeenActive === false) return;
  ringing = true;
  try {
    await (navigator.locks?.request("belfry-chime", { ifAvailable: true }, (lock) => lock && ring()) ?? ring());
  } finally {
    ringing = false;
  }
}

async function ring() {
  const audio = new AudioContext();
  for (const { hertz, volume } of PARTIALS) {
    const tone = new OscillatorNode(audio, { frequency: hertz });
    const fade = new GainNode(audio);
    fade.gain.setValueAtTime(volume, 0).exponentialRampToValueAtTime(0.0001, SECONDS);
    tone.connect(fade).connect(audio.destination);
    tone.start();
  }
  await new Promise((resolve) => setTimeout(resolve, SECONDS * 1000));
  await audio.close();
}
