import * as fc from "fast-check";
import { expect, test } from "vitest";
import { shareParts } from "./share.ts";

const sorted = (value) => Object.entries(value).sort(([a], [b]) => a.localeCompare(b));
const canonical = (value) =>
  JSON.stringify(value, (_key, part) =>
    part && typeof part === "object" && !Array.isArray(part) ? Object.fromEntries(sorted(part)) : part,
  );

test("equal parts become the known ones, and the rest stays", () => {
  const known = { name: "a", containers: [{ image: "a:1", env: [{ name: "X" }] }], selector: { app: "a" } };
  const fresh = JSON.parse(JSON.stringify(known).replace("a:1", "a:2"));
  const shared = shareParts(fresh, known);
  expect(shared.selector).toBe(known.selector);
  expect(shared.containers[0].env).toBe(known.containers[0].env);
  expect([shared.containers[0].image, known.containers[0].image]).toEqual(["a:2", "a:1"]);
});

test("no content ever changes", async () => {
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 0, "", "0", false),
      fc.array(tie("json"), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom("0", "length", "__proto__", "constructor"), tie("json"), { maxKeys: 2 }),
    ),
  }));
  const texts = json.map((value) => JSON.stringify(value));
  const property = fc.property(texts, texts, (fresh, known) => {
    const other = JSON.parse(known);
    expect(canonical(shareParts(JSON.parse(fresh), other))).toBe(canonical(JSON.parse(fresh)));
    expect(JSON.stringify(other)).toBe(known);
  });
  await fc.assert(property, { seed: 1, numRuns: 2_000 });
});
