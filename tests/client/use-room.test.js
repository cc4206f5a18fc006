import assert from "node:assert/strict";
import test from "node:test";
import { StrictMode, act, createElement } from "react";
import { create } from "react-test-renderer";
import { BelfryProvider, useRoom } from "../../static/belfry/react.js";
import { POSTS, Server, socketClass } from "./model.js";
import { useFakeClock } from "./stage.js";

test("useRoom starts each page with its last event, says when it is ready, and misses nothing after that", async (t) => {
  const clock = useFakeClock(t);
  const pass = (ms) => act(() => clock.pass(ms));
  const server = new Server();
  Object.assign(globalThis, { IS_REACT_ACT_ENVIRONMENT: true, WebSocket: socketClass(server, () => 10) });
  t.mock.method(console, "error", () => {}); // The renderer says that it is deprecated.
  let heard, state;
  function Task({ room }) {
    state = useRoom(room, ({ seq }) => seq && heard.push(seq), { last: 1 });
    return null;
  }
  const page = (room) =>
    createElement(StrictMode, {}, createElement(BelfryProvider, { url: "http://127.0.0.1:8000", token: "t" }, createElement(Task, { room })));
  let root;
  await act(() => void (root = create(page(null))));
  await pass(100);

  for (let visit = 0; visit < 12; visit++) {
    const room = POSTS[visit % POSTS.length];
    heard = [];
    server.publish(room);
    server.publish(room);
    await act(() => root.update(page(room)));
    assert.equal(state.ready, false);
    await pass(20);
    assert.equal(state.ready, true);
    server.publish(room);
    await pass(3000);
    assert.deepEqual(heard, [server.logs[room].length - 1, server.logs[room].length]);
  }
  assert.equal(server.logins, 1);
  await act(() => root.unmount());
});
