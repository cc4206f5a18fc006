// Calls as fast as a server answers them. Requests are text made beforehand, so that they cost little.
import { Buffer } from "node:buffer";
import { once } from "node:events";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE = 60_000;
const SERIAL = "@".repeat(12); // Each call has a number of its own in place of this.
const MOST_UNDELIVERED = 10_000; // A server that accepts faster than it delivers must not run away.
const LENGTH = /\r\ncontent-length: (\d+)/i;
let serial = 0;

// Each of these gives null until the answer is whole, and then whether it is a success.
const READERS = {
  http(data) {
    const end = data.indexOf("\r\n\r\n");
    if (end < 0 || data.length < end + 4 + Number(LENGTH.exec(data.latin1Slice(0, end))[1])) return null;
    return data.latin1Slice(9, 10) === "2";
  },
  nats: (data) => (data.includes("}\r\n") ? data.includes('"seq"') && !data.includes('"error"') : null),
};

export class Flood {
  constructor({ calls, protocol, port, connections, seconds, frame }, sockets) {
    Object.assign(this, { protocol, port, connections, seconds, sockets, frame: Buffer.from(frame) });
    this.calls = calls.map((call) => ({ ...call, parts: call.text.split(SERIAL) }));
    this.owed = new Int32Array(sockets.length);
    this.made = this.answered = this.undelivered = this.lastAt = 0;
    this.failure = null;
  }

  // A call counts once it is answered and each of the sockets that it names has its frame.
  async run(hasFailed) {
    const senders = await Promise.all(Array.from({ length: this.connections }, (_, number) => this.sender(number)));
    const began = performance.now();
    this.endsAt = began + 1000 * this.seconds;
    for (const sender of senders) this.next(sender.send);
    while (!this.failure && !hasFailed() && (performance.now() < this.endsAt || this.answered < this.made || this.undelivered > 0)) {
      if (performance.now() > this.endsAt + PATIENCE) this.failure = `${this.undelivered} frames never came.`;
      await sleep(20);
    }
    await sleep(50); // for any extra ones
    if (this.owed.some(Boolean)) this.failure ??= "A socket got too many frames, or too few.";
    for (const sender of senders) sender.link?.destroy();
    return { calls: this.answered, seconds: (this.lastAt - began) / 1000 };
  }

  async sender(number) {
    if (this.protocol === "socket") return { send: this.sendOnSocket };
    const link = net.connect({ host: "127.0.0.1", port: this.port, noDelay: true });
    link.on("error", (error) => (this.failure ??= error.message));
    let send = (call, text) => link.write(text, "latin1");
    if (this.protocol === "nats") {
      await once(link, "data");
      link.write(`CONNECT {"verbose":false}\r\nSUB answers.${number} 1\r\nPING\r\n`);
      await once(link, "data");
      send = (call, text) => link.write(text.replace("ANSWERS", `answers.${number}`), "latin1");
    } else {
      await once(link, "connect");
    }
    let rest = null;
    link.on("data", (chunk) => {
      const data = rest ? Buffer.concat([rest, chunk]) : chunk;
      const isSuccess = READERS[this.protocol](data);
      rest = isSuccess === null ? data : null;
      if (isSuccess === false) this.failure ??= `A call was refused: ${data.toString()}`;
      if (isSuccess) this.done(send);
    });
    return { link, send };
  }

  sendOnSocket = (call, text) => this.sockets[call.socket].send(text);

  next(send) {
    if (performance.now() > this.endsAt) return;
    if (this.undelivered > MOST_UNDELIVERED) {
      setTimeout(() => this.next(send), 5);
      return;
    }
    const call = this.calls[this.made++ % this.calls.length];
    for (const socket of call.to) this.owed[socket]++;
    this.undelivered += call.to.length;
    send(call, call.parts.length > 1 ? call.parts.join(String(serial++).padStart(SERIAL.length, "0")) : call.text);
  }

  done(send) {
    this.answered++;
    this.lastAt = performance.now();
    this.next(send);
  }

  // NATS puts several messages in one frame.
  heard(socket, frame) {
    if (this.protocol === "socket" && frame.latin1Slice(0, 13) === '{"event":"ok"') this.done(this.sendOnSocket);
    for (let at = frame.indexOf(this.frame); at >= 0; at = this.protocol === "nats" ? frame.indexOf(this.frame, at + 1) : -1) {
      this.owed[socket]--;
      this.undelivered--;
      this.lastAt = performance.now();
    }
  }
}
