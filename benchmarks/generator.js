// The load generator. Each line on standard input is a command, and is answered with one line.
// It speaks just enough WebSocket to cost every contender the same, and little.
import { Buffer } from "node:buffer";
import { createHmac } from "node:crypto";
import http from "node:http";
import net from "node:net";
import process from "node:process";
import { createInterface } from "node:readline";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";

import { Flood } from "./flood.js";

const [TEXT, PING, PONG] = [1, 9, 10];
const PATIENCE = 60_000;
const MARK = Buffer.from("%%"); // a message carries its number as %%000123
const [N, M] = Buffer.from("nm"); // how the names of the events that Belfry's client acknowledges begin
const OWN_ROOM = /^\{"event":"\w+","room":"((?:user|chat):[^"]+)","seq":(\d+)/;
const VIEWERS = /^\{"event":"room:viewers".*?"count":(\d+)/;
const [R, C] = Buffer.from("rc"); // room:viewers, and not room:client
const P = "p".charCodeAt(0); // how the names of Pusher's own events begin
const agent = new http.Agent({ keepAlive: true, maxSockets: 64 });
let sockets = [];
let viewerFrames = 0;
let run = null;
let flood = null;
let failure = null;

function masked(text, opcode = TEXT) {
  const body = Buffer.from(text);
  const size = body.length < 126 ? [0x80 | body.length] : [0xfe, body.length >> 8, body.length & 255];
  return Buffer.concat([Buffer.from([0x80 | opcode, ...size, 0, 0, 0, 0]), body]);
}

// As the real client does: at once, and then at most once a second.
function acknowledge(peer, frame) {
  const [, room, seq] = OWN_ROOM.exec(frame.latin1Slice(0, 120)) ?? [];
  if (!seq) return; // A delta is not stored.
  const waiting = peer.ack;
  peer.ack = `{"event":"ack","data":{"room":"${room}","seq":${seq}}}`;
  if (waiting) return;
  const send = () => {
    peer.send(peer.ack);
    peer.ack = null;
    peer.ackedAt = performance.now();
  };
  setTimeout(send, Math.max(0, peer.ackedAt + 1000 - performance.now()));
}

// The members of a presence channel count as viewers.
function heardFromPusher(peer, frame) {
  if (frame.toString("latin1", 26, 38) === "member_added") return void peer.viewers++;
  const { event, data } = JSON.parse(frame);
  const { key, secret, channel, member } = peer.plan.pusher;
  if (event === "pusher:connection_established") {
    const signed = [JSON.parse(data).socket_id, channel, member].filter(Boolean).join(":");
    const auth = `${key}:${createHmac("sha256", secret).update(signed).digest("hex")}`;
    peer.send(JSON.stringify({ event: "pusher:subscribe", data: { channel, auth, channel_data: member } }));
  } else if (event === "pusher_internal:subscription_succeeded") {
    peer.viewers = JSON.parse(data).presence?.count;
    peer.ready();
  } else if (event === "pusher:ping") peer.send('{"event":"pusher:pong"}');
  else failure ??= frame.toString();
}

function heard(peer, frame) {
  if (frame[10] === P && peer.plan.pusher) return heardFromPusher(peer, frame);
  const viewers = frame[10] === R && frame[15] !== C && VIEWERS.exec(frame.toString("latin1", 0, 120));
  if (viewers) {
    peer.viewers = Number(viewers[1]);
    viewerFrames++;
    return;
  }
  flood?.heard(peer.index, frame);
  const at = frame.indexOf(MARK);
  if (at >= 0) {
    if (frame[10] === N || frame[10] === M) acknowledge(peer, frame);
    if (peer.isFlooded) return;
    const step = run?.steps.get(Number(frame.latin1Slice(at + 2, at + 8)));
    if (peer.missed > 0) {
      if (--peer.missed === 0) peer.ready();
    } else if (step && step.socket === peer.index) {
      if (frame.includes('"event":"ok"')) step.answered = performance.now() - step.due;
    } else if (!step || peer.index < step.from || peer.index >= step.to || step.seen[peer.index - step.from]++) {
      failure ??= `Socket ${peer.index} got an extra frame: ${frame.toString().slice(0, 120)}`;
    } else if (--step.missing === 0) {
      step.delivered = performance.now() - step.due;
    }
    return;
  }
  const text = frame.toString();
  if (text.startsWith('{"event":"ping"')) peer.send('{"event":"pong"}');
  else if (text.startsWith('{"event":"error"')) failure ??= text;
  else if (text === "2") peer.send("3"); // Engine.IO's heartbeat
  else if (text.startsWith("0{")) peer.send(peer.plan.after_open);
  else if (peer.plan.ready && text.startsWith(peer.plan.ready) && !peer.missed) peer.ready();
}

function open(plan, index, began) {
  return new Promise((resolve, reject) => {
    const link = net.connect({ host: "127.0.0.1", port: plan.port, localAddress: plan.address, noDelay: true });
    const peer = { plan, index, link, ack: null, ackedAt: -Infinity, send: (text) => link.write(masked(text)) };
    peer.missed = plan.missed ?? 0; // it is ready once that many messages have been replayed
    const patience = setTimeout(() => reject(new Error(failure ?? `Socket ${index} did not get ready.`)), PATIENCE);
    peer.ready = () => {
      clearTimeout(patience);
      resolve(performance.now() - began);
    };
    sockets[index] = peer;
    let rest = null;
    let upgraded = false;
    link.write(
      `GET ${plan.path} HTTP/1.1\r\nHost: 127.0.0.1:${plan.port}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n` +
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n",
    );
    link.on("error", reject);
    link.on("close", () => {
      if (sockets[index] === peer) failure ??= `Socket ${index} was closed.`;
      reject(new Error(failure));
    });
    link.on("data", (chunk) => {
      const data = rest ? Buffer.concat([rest, chunk]) : chunk;
      let at = 0;
      if (!upgraded && data.includes("\r\n\r\n")) {
        upgraded = true;
        at = data.indexOf("\r\n\r\n") + 4;
        if (plan.hello) peer.send(plan.hello);
        if (!plan.ready) peer.ready();
      }
      while (upgraded && data.length - at >= 2) {
        const short = data[at + 1] & 127;
        const start = at + (short < 126 ? 2 : short === 126 ? 4 : 10);
        if (start > data.length) break;
        const end = start + (short < 126 ? short : short === 126 ? data.readUInt16BE(at + 2) : data.readUInt32BE(at + 6));
        if (end > data.length) break;
        if ((data[at] & 15) === PING) link.write(masked(data.subarray(start, end), PONG));
        else heard(peer, data.subarray(start, end));
        at = end;
      }
      rest = at < data.length ? data.subarray(at) : null;
    });
  });
}

function post(step) {
  const headers = { "Content-Type": "application/json", ...step.headers };
  const request = http.request({ agent, method: "POST", host: "127.0.0.1", port: step.port, path: step.path, headers });
  request.on("response", (answer) => {
    if (answer.statusCode >= 300) failure ??= `${step.path} answered ${answer.statusCode}`;
    answer.resume().on("end", () => {
      step.answered = performance.now() - step.due;
      if (step.next) post(step.next);
    });
  });
  request.on("error", (error) => {
    failure ??= error.message;
  });
  request.end(step.body);
}

async function until(moment) {
  while (moment > performance.now()) await sleep(moment - performance.now());
}

const commands = {
  async connect({ plans, rate }) {
    const began = performance.now();
    const opening = [];
    for (const plan of plans) {
      const due = began + (opening.length * 1000) / rate;
      await until(due);
      await nextTurn(); // even when behind, or the sockets opened so far would never send their `auth`
      opening.push(open(plan, sockets.length, due));
    }
    return Promise.all(opening);
  },

  // Waits until every socket has been told that all are there. Gives the number of such frames so far.
  async viewers() {
    const deadline = performance.now() + PATIENCE;
    while (!failure && sockets.some((peer) => peer.viewers !== sockets.length)) {
      if (performance.now() > deadline) failure = "Some sockets never got the right count of viewers.";
      await sleep(50);
    }
    return viewerFrames;
  },

  async flood(plan) {
    for (const peer of sockets) peer.isFlooded = true;
    flood = new Flood(plan, sockets);
    const result = await flood.run(() => failure);
    failure ??= flood.failure;
    flood = null;
    return result;
  },

  // Sends on schedule, whether or not earlier calls have been answered. Sockets [from, to) must get each, once.
  async send({ steps, interval, at }) {
    for (const step of steps) Object.assign(step, { missing: step.to - step.from, seen: new Uint8Array(step.to - step.from) });
    run = { steps: new Map(steps.map((step) => [step.mark, step])) };
    const began = performance.now() + Math.max(0, at - Date.now());
    for (const [index, step] of steps.entries()) {
      step.due = began + index * interval; // so that time lost in the generator counts too
      await until(step.due);
      const before = run.steps.get(step.after); // An append waits for the answer to the one before it.
      if (step.listen) step.answered = 0; // another generator makes this call
      else if (before && before.answered === undefined) before.next = step;
      else if (step.socket === undefined) post(step);
      else sockets[step.socket].send(step.body);
      if (step.unanswered) step.answered = 0;
    }
    const deadline = performance.now() + PATIENCE;
    while (!failure && steps.some((step) => step.missing || step.answered === undefined)) {
      if (performance.now() > deadline) failure = `${steps.filter((step) => step.missing).length} messages lack frames.`;
      await sleep(20);
    }
    await sleep(50); // for any extra ones
    return { delivered: steps.map((step) => step.delivered), answered: steps.map((step) => step.answered) };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { command, ...options } = JSON.parse(line);
  const result = await commands[command](options);
  console.log(JSON.stringify(failure ? { failure } : { result }));
}
const leaving = sockets;
sockets = [];
for (const peer of leaving) peer.link.resetAndDestroy();
process.exit(0);
