import { memoryByProcess, peakMemoryOf } from "../processes.ts";
import { tally } from "../requests.ts";
import { timeUntil } from "./held.ts";
import { LONG_QUIET_SECONDS, untilQuiet, untilReleased } from "./steps.ts";

/** One Rollout changes while the controller is down. It is in the middle of the fleet, by name. */
export async function restart(run, { apps, nextVersion }) {
  const { contender } = run;
  const [app, version] = [apps[Math.floor(apps.length / 2)], nextVersion()];
  await contender.stop();
  await contender.update(app, version);
  const newRequests = run.followRequests();
  const actedOn = { app, version, what: "given a ReplicaSet", holds: ({ next }) => !!next };
  const seconds = (await timeUntil(run, actedOn, contender.start)) / 1000;
  await untilReleased(run, app, version);
  await untilQuiet(run, LONG_QUIET_SECONDS);
  const isOwnSetUp = ({ what }) => what.endsWith(" mutatingwebhookconfigurations");
  const others = newRequests().filter((request) => !request.name.startsWith(app.name) && !isOwnSetUp(request));
  const pid = contender.pid();
  return { seconds, requests: tally(others), memoryMiB: memoryByProcess(pid), peakMiB: peakMemoryOf(pid) };
}
