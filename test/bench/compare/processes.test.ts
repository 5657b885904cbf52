import { expect, test } from "vitest";
import { nameOf, parseStat } from "./processes.ts";

test("a process's times are read past a name with spaces and brackets", () => {
  const stat = "71 (a) (b c) S 70 71 71 0 -1 4194304 90 0 0 0 150 25 7 3 20 0 1 0 2300 5000 200";
  expect(parseStat(stat)).toEqual({ parent: 70, own: 1.75, reaped: 0.1 });
});

test.each([
  ["/tools/bin/etcd\0--data-dir=/data", "etcd"],
  ["/bin/node\0--diagnostic-dir=/logs\0/sluice/services/promotion-gate/src/main.ts", "promotion-gate"],
  ["/bin/node\0/sluice/packages/local-stack/src/node/main.ts\0/pods", "simulated-node"],
])("%j is %s", (commandLine, name) => {
  expect(nameOf(commandLine)).toBe(name);
});
