import { appsOf, SHAPES } from "../fleet.ts";
import { burst } from "./burst.ts";
import { fleetWithHistory, REVISIONS } from "./history.ts";
import { idle } from "./idle.ts";
import { approval, withdrawal } from "./latency.ts";
import { restart } from "./restart.ts";
import { deploy, takeOver } from "./steps.ts";
import { urgent } from "./urgent.ts";

const fleetAt = (version, apps) => ({ apps, nextVersion: () => ++version });

const released = (shape, times) => async (run) => {
  const apps = appsOf("app", run.rollouts * times, SHAPES[shape]);
  await deploy(run, apps);
  await takeOver(run);
  return fleetAt(1, apps);
};

const withHistory = (times) => async (run) => fleetAt(REVISIONS, await fleetWithHistory(run, run.rollouts * times));

/** Each stage is one control plane. Its scenarios run in this order, on what `setUp` gives. */
export const STAGES = [
  { setUp: takeOver, scenarios: { approval, withdrawal } },
  { setUp: released("blue-green", 1), scenarios: { "blue-green": burst, idle, urgent } },
  { setUp: released("canary", 1), scenarios: { canary: burst } },
  { setUp: withHistory(1), scenarios: { restart }, costly: true },
  { setUp: withHistory(10), scenarios: { "restart-x10": restart }, costly: true },
  { setUp: released("blue-green", 10), scenarios: { "blue-green-x10": burst } },
];

export const SCENARIOS = STAGES.flatMap(({ scenarios }) => Object.keys(scenarios));
export const FLOOR_SCENARIOS = ["blue-green", "canary", "blue-green-x10"];
