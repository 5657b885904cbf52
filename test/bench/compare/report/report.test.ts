import { expect, test } from "vitest";
import { plot } from "./plot.ts";
import { figure, percentile, spreadOf } from "./statistics.ts";
import { tables } from "./tables.ts";
import { verdicts } from "./targets.ts";

const result = (scenario, contender, outcome) => ({
  scenario,
  contender,
  rollouts: 10,
  machine: "2 cores",
  ...outcome,
});
function canary(contender, seconds, writes = 100) {
  const requests = { writes, events: 0, reads: 0, detail: { "patch services": writes } };
  return result("canary", contender, {
    measured: { releases: 10, seconds, requests, cpuSeconds: { etcd: seconds / 2 } },
  });
}
const idle = (detail) => result("idle", "sluice", { measured: { requests: { detail } } });
const verdict = (results, ending) => verdicts(results).find(({ label }) => label.endsWith(ending));
const SLUICE = [10, 40, 9].map((seconds) => canary("sluice", seconds));

test("statistics", () => {
  const hundred = Array.from({ length: 100 }, (_, index) => 100 - index);
  expect([50, 99, 100].map((percent) => percentile(hundred, percent))).toEqual([50, 99, 100]);
  expect(percentile([9, 10, 2], 99)).toBe(10);
  expect(spreadOf([10, 1, 2, 9])).toMatchObject({ median: 5.5, least: 1, most: 10 });
  expect([0, 0.12345, 12.345, 1234.5].map(figure)).toEqual(["0", "0.123", "12.3", "1235"]);
});

test.each([
  ["peer", 30, "peer / sluice", true],
  ["peer", 29, "peer / sluice", false],
  ["peer-unthrottled", 11, "peer-unthrottled / sluice", true],
  ["peer-unthrottled", 10, "peer-unthrottled / sluice", false],
  ["floor", 7, "sluice / floor", true],
  ["floor", 6, "sluice / floor", false],
])("a median of 10 s beside %s's %i s: %s is met: %s", (contender, seconds, ratio, met) => {
  const results = [...SLUICE, canary(contender, seconds)];
  expect(verdict(results, `canary: until all are Healthy, s; ${ratio}`).met).toBe(met);
});

test("writes must be at most half of a peer's", () => {
  const met = (writes) =>
    verdict([...SLUICE, canary("peer", 1, writes)], "canary: writes per release; sluice / peer").met;
  expect([200, 199].map(met)).toEqual([true, false]);
});

test("what must never happen is judged by the worst run", () => {
  const met = (results) => verdict(results, "Leases and watches, in the worst run").met;
  expect(met([idle({}), idle({})])).toBe(true);
  expect(met([idle({}), idle({}), idle({ "get pods": 1 })])).toBe(false);
});

test("the runs that survived do not meet a target for one that failed", () => {
  const met = (contender) =>
    verdict([idle({}), result("idle", contender, { failure: "It ended." })], "watches, in the worst run").met;
  expect(["sluice", "peer"].map(met)).toEqual([false, true]);
});

test("a target without its figures is neither met nor missed", () => {
  expect(new Set(verdicts(SLUICE).map(({ met }) => met))).toEqual(new Set([undefined]));
});

test("runs from two machines give no verdict together, and the report says which ran what", () => {
  const elsewhere = (run) => ({ ...run, machine: "8 cores" });
  const met = (results) => verdict(results, "canary: until all are Healthy, s; sluice / floor").met;
  const split = [...SLUICE, canary("floor", 7), elsewhere(idle({}))];
  expect(met(split)).toBe(true);
  expect(met([...SLUICE, elsewhere(canary("floor", 7))])).toBeUndefined();
  expect(tables(split)).toContain("- On 2 cores: canary.\n- On 8 cores: idle.\n");
});

test("growth is judged only where both sizes ran on one machine, and neither failed", () => {
  const burst = (scenario, seconds) => ({ ...canary("sluice", seconds), scenario });
  const met = (...results) => verdict([burst("blue-green-x10", 100), ...results], "over blue-green").met;
  expect(met(burst("blue-green", 10))).toBe(true);
  expect(met({ ...burst("blue-green", 10), machine: "8 cores" })).toBeUndefined();
  expect(met(burst("blue-green", 10), result("blue-green", "sluice", { failure: "It ended." }))).toBe(false);
});

test("the report gives medians, ranges, verdicts, breakdowns and failed runs", () => {
  const failed = result("canary", "peer", { failure: "It got stuck." });
  expect(tables([canary("floor", 5, 60), ...SLUICE, failed]).split("\n")).toEqual(
    expect.arrayContaining([
      "| median (range, runs) | sluice | peer | floor |",
      "| canary: until all are Healthy, s | 10 (9 to 40, n=3) |  | 5 (n=1) |",
      "| canary: until all are Healthy, s; peer / sluice |  | at least 3 | not measured |",
      "| canary: until all are Healthy, s; sluice / floor | 2 | at most 1.5 | MISSED |",
      "| etcd | 5 |  | 2.5 |",
      "| patch services | 10 |  | 6 |",
      "- peer FAILED in canary: It got stuck.",
    ]),
  );
});

test("the plot draws each median to scale, and a dot for each run", () => {
  const [, times, ...others] = plot([...SLUICE, canary("floor", 5)]).split("<g ");
  const numbers = (pattern) => [...times.matchAll(pattern)].map(([, number]) => Number(number));
  expect(numbers(/<rect [^>]*width="(\d+)"/g)).toEqual([60, 30]);
  expect(numbers(/cx="(\d+)"/g)).toEqual([190, 370, 184, 160]);
  expect(others).toEqual([expect.stringContaining("canary: writes per release")]);
});
