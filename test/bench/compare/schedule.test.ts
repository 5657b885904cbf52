import { expect, test } from "vitest";
import { schedule } from "./schedule.ts";

const STAGES = [{ scenarios: { burst: {}, idle: {} } }, { scenarios: { restart: {} }, costly: true }];
const turns = (runs, contenders, scenarios) =>
  schedule(STAGES, ["burst"], { runs, contenders, scenarios }).map((turn) => `${turn.contender}: ${turn.scenarios}`);

test("each round begins with another contender, and the floor runs only what it can", () => {
  expect(turns(2, ["sluice", "peer", "floor"], ["idle", "burst"])).toEqual([
    "sluice: burst,idle",
    "peer: burst,idle",
    "floor: burst",
    "peer: burst,idle",
    "floor: burst",
    "sluice: burst,idle",
  ]);
});

test("a costly fleet is set up once for all runs", () => {
  expect(turns(3, ["sluice", "floor"], ["restart"])).toEqual(["sluice: restart,restart,restart"]);
});
