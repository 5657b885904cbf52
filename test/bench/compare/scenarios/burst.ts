import { inLanes } from "../lanes.ts";
import { followCpu, memoryByProcess, peakMemoryOf } from "../processes.ts";
import { tally } from "../requests.ts";
import { isReleased, untilQuiet } from "./steps.ts";

/** Gives the time at which it was released, and fails if it did not pass through the sizes that its steps call for. */
async function followRelease(run, app, version) {
  const sizes = new Set();
  const atMs = await run.watch.until(app, version, "released", (view) => {
    sizes.add(`${view.next?.size}/${view.oldSize}`);
    return isReleased(run, view);
  });
  const missed = app.path.map((step) => step.join("/")).find((step) => !sizes.has(step));
  if (missed) throw new Error(`${app.name} never had ${missed} new/old replicas, only ${[...sizes].join(", ")}.`);
  return atMs;
}

/** Updates every app at once, and gives the seconds after which each was released, in order. */
export async function updateAll(run, { apps, nextVersion }) {
  const version = nextVersion();
  const releases = Promise.all(apps.map((app) => followRelease(run, app, version)));
  const startMs = performance.now();
  const sent = inLanes(apps, (app) => run.contender.update(app, version), run.contender.lanes);
  const [times] = await Promise.all([releases, sent]);
  return { version, seconds: times.map((atMs) => (atMs - startMs) / 1000).sort((a, b) => a - b) };
}

export async function burst(run, fleet) {
  const pid = run.contender.pid();
  const [newRequests, cpuSoFar] = [run.followRequests(), followCpu(pid)];
  const { version, seconds } = await updateAll(run, fleet);
  const cpuSeconds = cpuSoFar();
  // What a controller puts off until after a release is still part of its cost.
  await untilQuiet(run);
  const undone = fleet.apps.find((app) => !isReleased(run, run.watch.view(app, version)));
  if (undone) throw new Error(`${undone.name} did not stay released.`);
  return {
    releases: seconds.length,
    seconds: seconds.at(-1),
    medianReleaseSeconds: seconds[Math.floor(seconds.length / 2)],
    requests: tally(newRequests()),
    cpuSeconds,
    cpuSecondsUntilQuiet: cpuSoFar(),
    memoryMiB: memoryByProcess(pid),
    peakMiB: pid && peakMemoryOf(pid),
  };
}
