import assert from "node:assert/strict";
import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";

test("client.js works when copied alone, and exports only what is public", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "belfry-client-"));
  t.after(() => rm(folder, { recursive: true }));
  const copy = join(folder, "client.mjs");
  await copyFile(new URL("../../static/belfry/client.js", import.meta.url), copy);

  const client = await import(pathToFileURL(copy));

  assert.deepEqual(Object.keys(client), ["Belfry", "BelfryError", "Subscription", "TIMING"]);
  assert.equal(new client.Belfry({ url: "http://127.0.0.1:8000" }).state, "closed");
});
