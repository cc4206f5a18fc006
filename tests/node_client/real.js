import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { BelfryServer } from "../../clients/js/server/index.js";

const belfry = new BelfryServer(JSON.parse(process.env.GIVEN));
const newUser = async (ending = "") => (await belfry.users.put(randomUUID() + ending)).id;

test("any id reaches its own user", async () => {
  for (const ending of ["?x=1", "#top", " ü%41", ".", "$&", "\\"]) {
    const id = await newUser(ending);
    assert.ok(id.endsWith(ending));
    assert.equal((await belfry.onBehalfOf(id).me.get()).id, id);
    assert.equal(await belfry.users.delete(id), undefined);
    await assert.rejects(belfry.users.token(id), { status: 404, code: "unknown_user" });
  }
});

test("null clears a field, and undefined leaves it", async () => {
  const id = await newUser();
  await belfry.users.put(id, { display_name: "Ada" });
  assert.equal((await belfry.users.put(id, { display_name: undefined })).display_name, "Ada");
  assert.ok(!(await belfry.users.put(id, { display_name: null })).display_name);
});

test("a missing value never widens a retraction or a logout", async () => {
  const [id, entity] = [await newUser(), { type: "post", id: 1 }];
  await assert.rejects(belfry.notifications.retract({ entity, recipients: undefined }), { status: 400 });
  await assert.rejects(belfry.users.revokeTokens(id, { session: undefined }), { status: 400 });
});

test("a key with accents makes a repeat harmless", async () => {
  const [send, options] = [{ type: "system", message: "Hi", recipients: [await newUser()] }, { idempotencyKey: `订单 é ${randomUUID()}` }];
  assert.equal(await belfry.notify(send, options), await belfry.notify(send, options));
  await assert.rejects(belfry.notify({ ...send, message: "Ho" }, options), { code: "idempotency_conflict" });
});

test("a misspelt field is refused by name", async () => {
  await assert.rejects(belfry.dryRun({ type: "system", recipient: [] }), (error) => "recipient" in error.fields);
  await assert.rejects(belfry.sends.list({ limti: 1 }).firstPage(), (error) => "limti" in error.fields);
});

test("a list gives the items of all its pages, and files go both ways", async () => {
  const members = [await newUser(), await newUser()];
  const [ada, chat] = [belfry.onBehalfOf(members[0]), await belfry.chats.create({ members })];
  const file = await ada.attachments.upload(chat.id, { file: new File(["Zoë"], "notes.txt") });
  for (const content of ["1", "2"]) await ada.messages.send(chat.id, { content });
  await ada.messages.send(chat.id, { content: "3", attachments: [file.id] });

  const contents = [];
  for await (const message of ada.messages.list(chat.id, { limit: 2 })) contents.push(message.content);

  assert.deepEqual(contents.filter(Boolean).sort(), ["1", "2", "3"]);
  assert.equal(Buffer.from(await ada.attachments.download(file.id)).toString(), "Zoë");
});

test("a bulk call goes in parts, and an error names its place in the whole", async () => {
  const users = Array.from({ length: 1002 }, () => ({ id: randomUUID() }));
  await assert.rejects(belfry.users.putMany({ users: [...users, { id: "x", email: "no" }] }), (error) => {
    assert.deepEqual([Object.keys(error.fields), error.done.created], [["users.1002.email"], 1000]);
    return true;
  });
  assert.equal((await belfry.users.putMany({ users: users.toReversed() })).created, 2);
});
