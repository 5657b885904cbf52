import { inLanes } from "../lanes.ts";
import { followCpu, memoryByProcess, peakMemoryOf } from "../processes.ts";
import { percentile } from "../report/statistics.ts";
import { tally } from "../requests.ts";
import { isReleased, LONG_QUIET_SECONDS, untilQuiet, untilReleased } from "./steps.ts";

/** Fails unless the release passes through every size that its steps call for, down to no old pod. */
async function followPath({ watch }, app, version) {
  const sizes = new Set();
  const endMs = await watch.until(app, version, "the only one with pods", ({ next, oldSize }) => {
    sizes.add(`${next?.size}/${oldSize}`);
    return next?.size === app.replicas && oldSize === 0;
  });
  const missed = app.path.map((step) => step.join("/")).find((step) => !sizes.has(step));
  if (missed) throw new Error(`${app.name} never had ${missed} new/old replicas, only ${[...sizes].join(", ")}.`);
  return endMs;
}

/** Updates every app at once. `seconds` is until the last is released. */
export async function updateAll(run, { apps, nextVersion }) {
  const version = nextVersion();
  const cpuSoFar = followCpu(run.contender.pid());
  const releases = Promise.all(apps.map((app) => untilReleased(run, app, version)));
  const paths = Promise.all(apps.map((app) => followPath(run, app, version)));
  const startMs = performance.now();
  const sent = inLanes(apps, (app) => run.contender.update(app, version), run.contender.lanes);
  const [released, cpuSeconds, scaledDown] = await Promise.all([releases, releases.then(cpuSoFar), paths, sent]);
  const secondsTo = (times, percent) => (percentile(times, percent) - startMs) / 1000;
  return {
    version,
    seconds: secondsTo(released, 100),
    medianSeconds: secondsTo(released, 50),
    scaledDownSeconds: secondsTo(scaledDown, 100),
    cpuSeconds,
  };
}

export async function burst(run, fleet) {
  const pid = run.contender.pid();
  const [newRequests, cpuSoFar] = [run.followRequests(), followCpu(pid)];
  const { version, ...times } = await updateAll(run, fleet);
  // What a controller puts off until after a release is still part of its cost.
  await untilQuiet(run, run.contender.isController ? LONG_QUIET_SECONDS : undefined);
  if (run.contender.pid() !== pid) throw new Error("The controller ended during the burst.");
  const undone = fleet.apps.find((app) => !isReleased(run, run.watch.view(app, version)));
  if (undone) throw new Error(`${undone.name} did not stay released.`);
  return {
    releases: fleet.apps.length,
    ...times,
    requests: tally(newRequests()),
    cpuSecondsUntilQuiet: cpuSoFar(),
    memoryMiB: memoryByProcess(pid),
    peakMiB: pid && peakMemoryOf(pid),
  };
}
