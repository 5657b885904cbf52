import { silentLogger } from "@sluice/service";
import { expect, onTestFinished, test } from "vitest";
import { KubeError } from "./errors.ts";
import { Informer } from "./informer.ts";

const at = (name, version) => ({ metadata: { name, uid: name, resourceVersion: String(version) } });

/** Each list and each watch takes the next of the given answers. A watch with none left stays open. */
async function informerOn({ lists, watches = [] }, options = {}) {
  const stopping = new AbortController();
  onTestFinished(() => stopping.abort());
  const client = {
    async *pages() {
      const list = lists.length > 1 ? lists.shift() : lists[0];
      if (list instanceof Error) throw list;
      yield { resourceVersion: String(list[0]), items: list.slice(1) };
    },
    async *watch() {
      for (const event of await (watches.shift() ?? new Promise(() => {}))) {
        if (event instanceof Error) throw event;
        yield event;
      }
    },
  };
  const informer = new Informer(client, { kind: "Thing" }, { log: silentLogger, ...options });
  const heard = [];
  informer.onChange((next, previous) =>
    heard.push(next ? `${next.metadata.name}@${next.metadata.resourceVersion}` : `-${previous.metadata.name}`),
  );
  await informer.start(stopping.signal);
  return { informer, heard };
}

test("after 410 Gone it lists again, and tells only of what changed", async () => {
  const { heard } = await informerOn({
    lists: [
      [5, at("a", 1), at("b", 2), at("c", 3)],
      [9, at("a", 1), at("c", 8)],
    ],
    watches: [[new KubeError(410, "")]],
  });
  await expect.poll(() => heard.slice(3)).toEqual(["-b", "c@8"]);
});

test("one's own write is read back at once, is not undone by an older event, and has no echo", async () => {
  const events = Promise.withResolvers();
  const { informer, heard } = await informerOn({ lists: [[1, at("a", 1)]], watches: [events.promise] });
  informer.record(at("a", 3));
  events.resolve([at("a", 2), at("a", 3), at("b", 4)].map((object) => ({ type: "MODIFIED", object })));
  await expect.poll(() => heard).toEqual(["a@1", "b@4"]);
  expect(informer.get({ name: "a" })).toEqual(at("a", 3));
});

test("an anticipated write is announced once, and never ahead of a version that came before it", async () => {
  const events = Promise.withResolvers();
  const { informer, heard } = await informerOn({ lists: [[2, at("a", 1), at("b", 2)]], watches: [events.promise] });
  informer.anticipate(at("a", 3), at("a", 1));
  informer.anticipate(at("b", 5), at("b", 4));
  expect(heard.slice(2)).toEqual(["a@3"]);
  events.resolve([at("a", 3), at("b", 4), at("b", 5)].map((object) => ({ type: "MODIFIED", object })));
  await expect.poll(() => heard.slice(2)).toEqual(["a@3", "b@4", "b@5"]);
  informer.anticipate(at("b", 5), at("b", 4));
  expect(heard).toHaveLength(5);
});

test("a late answer does not bring back an object that the watch has seen deleted", async () => {
  const { informer, heard } = await informerOn({
    lists: [[1, at("a", 1)]],
    watches: [[{ type: "DELETED", object: at("a", 3) }]],
  });
  await expect.poll(() => heard).toEqual(["a@1", "-a"]);
  informer.record(at("a", 2));
  expect(informer.all()).toEqual([]);
});

test("a kind that may not be read is not taken for an empty one", async () => {
  const lists = [new KubeError(403, ""), [1, at("a", 1)]];
  const { informer } = await informerOn({ lists }, { optional: "unless forbidden" });
  expect(informer.all()).toHaveLength(1);
});
