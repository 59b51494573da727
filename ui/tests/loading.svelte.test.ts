// A page shows, and acts on, only the answer to its latest request.

import { expect, test } from "vitest";

import { Loaded } from "../src/api/state.svelte";
import { HostsEdit } from "../src/views/hosts/edit.svelte";
import { app, wait, withEffects } from "./rig.svelte";

const after = <T>(ms: number, value: T): Promise<T> =>
  new Promise((done) => setTimeout(done, ms, value));

test("a slow answer to an earlier request does not replace a later one", async () => {
  let name = $state("slow");
  const loaded = withEffects(() => new Loaded(() => after(name === "slow" ? 100 : 10, name)));
  name = "quick";
  await wait(200);
  expect(loaded.value).toBe("quick");
});

test("data that can no longer be loaded is not shown", async () => {
  let works = $state(true);
  const load = () => (works ? Promise.resolve("tools") : Promise.reject(new Error("It is gone.")));
  const loaded = withEffects(() => new Loaded(load));
  await wait();
  expect(loaded.value).toBe("tools");
  works = false;
  await wait();
  expect([loaded.value, loaded.error]).toEqual([undefined, "It is gone."]);
});

test("hosts' files are edited as the plan on the screen says, not as one on its way", async () => {
  app.replies.plan_hosts = ({ options }) =>
    after(10, { id: `keys-${options.move_keys}`, edits: [{}] });
  app.replies.apply_hosts = () => ({});
  const edit = withEffects(() => new HostsEdit(() => ({ action: "protect", host: null })));
  await wait(10);
  edit.moveKeys = true;
  await wait();
  expect(edit.id).toBe("keys-false");
  await edit.apply();
  const shown = { options: { move_keys: false }, plan: "keys-false" };
  expect(app.asked.filter((it) => "apply_hosts" in it)).toMatchObject([{ apply_hosts: shown }]);
  expect(edit.id).toBeUndefined();
});
