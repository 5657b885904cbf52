import { setTimeout as delay } from "node:timers/promises";
import { followCpu } from "../processes.ts";
import { tally } from "../requests.ts";

const IDLE_SECONDS = 30;

export async function idle({ contender, followRequests }) {
  const pid = contender.pid();
  const [newRequests, cpuSoFar] = [followRequests(), followCpu(pid)];
  await delay(IDLE_SECONDS * 1000);
  if (contender.pid() !== pid) throw new Error("The controller ended while it was idle.");
  return { seconds: IDLE_SECONDS, requests: tally(newRequests()), cpuSeconds: cpuSoFar() };
}
