// What the scenarios share. A `run` is a site, its contender and the size of the fleet.
import { setTimeout as delay } from "node:timers/promises";
import { appsOf, prepareFor, SHAPES } from "../fleet.ts";
import { inLanes } from "../lanes.ts";
import { followCpu } from "../processes.ts";
import { sum } from "../report/statistics.ts";
import { isWork } from "../requests.ts";

/** Before writes are counted: longer than Sluice's watcher puts a status off. */
export const LONG_QUIET_SECONDS = 11;
const QUIET_CORES = 0.4;
const QUIET_WITHIN_MS = 900_000;

/** The new version is ready and has both Services, and the Rollout is Healthy on it. The floor has made its last write. */
export const isReleased = ({ contender }, view) =>
  view.isReady && view.isLive && view.isPreviewed && (contender.isController ? view.isHealthy : view.oldSize === 0);

export const untilReleased = (run, app, version) =>
  run.watch.until(app, version, "released", (view) => isReleased(run, view));

/** Until the contender asks for nothing but watches and Leases, and all processes together are nearly idle. */
export async function untilQuiet({ followRequests, contender }, seconds = 2) {
  const newRequests = followRequests();
  const deadline = performance.now() + QUIET_WITHIN_MS;
  for (let quietSeconds = 0; quietSeconds < seconds; ) {
    const cpuSeconds = followCpu(contender.pid());
    await delay(1_000);
    const [work, cpu] = [newRequests().filter(isWork), cpuSeconds()];
    quietSeconds = work.length === 0 && sum(Object.values(cpu)) < QUIET_CORES ? quietSeconds + 1 : 0;
    if (performance.now() > deadline) throw new Error(`It never became quiet: ${JSON.stringify({ cpu, work })}`);
  }
}

/** Creates the apps, and waits until their first version is released. */
export async function deploy(run, apps, createWhatTheyUse) {
  await prepareFor(run.client, apps);
  await createWhatTheyUse?.();
  await inLanes(apps, (app) => run.contender.create(app, 1));
  await Promise.all(apps.map((app) => untilReleased(run, app, 1)));
}

let warmUps = 0;

/** Ends the set-up. One release then shows that the controller that is to be measured is at work. */
export async function takeOver(run) {
  await untilQuiet(run);
  await run.contender.endSetup?.();
  const [app] = appsOf(`warm-up-${++warmUps}`, 1, SHAPES["blue-green"]);
  await deploy(run, [app]);
  await run.contender.update(app, 2);
  await run.watch.until(app, 2, "released and alone", (view) => isReleased(run, view) && view.oldSize === 0);
  await untilQuiet(run);
}
