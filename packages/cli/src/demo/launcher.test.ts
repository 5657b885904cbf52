import { join } from "node:path";
import { expect, test } from "vitest";
import { launcherOf } from "./launcher.ts";

const ROOT = join(import.meta.dirname, "../../../..");

test.each([
  ["a checkout", ROOT],
  ["the package", join(ROOT, "dist")],
])("the command that the demo prints exists in %s", (_where, sources) => {
  expect(launcherOf(sources)).toBe(join(ROOT, "sluice"));
});
