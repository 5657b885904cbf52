import { appsOf, SHAPES } from "../fleet.ts";
import { burst } from "./burst.ts";
import { deploy, takeOver } from "./steps.ts";

const fleetOf =
  (shape, times = 1) =>
  async (run) => {
    const apps = appsOf("app", run.rollouts * times, SHAPES[shape]);
    await deploy(run, apps);
    await takeOver(run);
    let version = 1;
    return { apps, nextVersion: () => ++version };
  };

/** Each stage is one control plane. Its scenarios run in this order, on what `setUp` gives. */
export const STAGES = [
  { setUp: fleetOf("blue-green"), scenarios: { "blue-green": burst } },
  { setUp: fleetOf("canary"), scenarios: { canary: burst } },
];

export const SCENARIOS = STAGES.flatMap(({ scenarios }) => Object.keys(scenarios));
export const FLOOR_SCENARIOS = ["blue-green", "canary", "blue-green-x10"];
