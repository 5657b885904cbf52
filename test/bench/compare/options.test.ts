import { expect, test } from "vitest";
import { readOptions } from "./options.ts";

const read = (line) => readOptions(line.split(" "), ["canary", "idle"]);

test("outside controllers join the contenders, with their commands whole", () => {
  const options = read("--crds crds --controller-command peer=./peer;--qps=9");
  expect(options).toMatchObject({ contenders: ["sluice", "peer", "floor"], scenarios: ["canary", "idle"], runs: 5 });
  expect(options.commands.get("peer")).toBe("./peer;--qps=9");
});

test.each([
  ["--scenario canary,idel", '--scenario takes one of [canary, idle], not "idel"'],
  ["--contender peer", '--contender takes one of [sluice, floor], not "peer"'],
  ["--controller-command ./peer", "takes NAME=LINE"],
  ["--controller-command floor=./peer", '"floor" is taken'],
  ["--controller-command peer=./peer", "needs --crds"],
  ["--setup-command peer=./peer", 'not "peer"'],
  ["--runs 0", "a whole number from 1"],
  ["--cpu-prof etcd", 'not "etcd"'],
])("%s is refused", (line, message) => {
  expect(() => read(line)).toThrow(message);
});
