// One release at a time, on a cluster that has nothing else to do.
import { once } from "node:events";
import { createServer } from "node:http";
import { appsOf } from "../fleet.ts";
import { prepareBarePatch } from "./bare-patch.ts";
import { AWAITING_APPROVAL, createAnalysis, holdForApproval, holdUnderAnalysis, UNDER_ANALYSIS } from "./held.ts";
import { deploy, untilReleased } from "./steps.ts";

/** Before each timed act, the watches have been silent for this long. */
const STILL_MS = 150;
const ASKED_WITHIN_MS = 120_000;

/** A further tenth comes first, and is left out. */
async function sample(count, take) {
  const warmUp = Math.ceil(count / 10);
  const samples = [];
  for (let round = 0; round < warmUp + count; round++) samples.push(await take(round + 2));
  return samples.slice(warmUp);
}

export async function approval(run) {
  const [app] = appsOf("approved", 1, AWAITING_APPROVAL);
  const [timeBarePatch] = await Promise.all([prepareBarePatch(run), deploy(run, [app])]);
  const samples = await sample(Math.ceil(run.rollouts / 5), async (version) => {
    const approve = await holdForApproval(run, app, version);
    await run.watch.untilStill(STILL_MS);
    const barePatchMs = await timeBarePatch();
    await run.watch.untilStill(STILL_MS / 3);
    const approvalMs = await approve();
    await untilReleased(run, app, version);
    return { barePatchMs, approvalMs };
  });
  return { approvalMs: samples.map((one) => one.approvalMs), barePatchMs: samples.map((one) => one.barePatchMs) };
}

/** The measured endpoint keeps its answer back, so that the clock starts just as the measurement fails. */
export async function withdrawal(run) {
  const endpoint = createServer();
  await once(endpoint.listen(0, "127.0.0.1"), "listening");
  run.cleanUp.defer(() => endpoint.close().closeAllConnections());
  const [app] = appsOf("withdrawn", 1, UNDER_ANALYSIS);
  const url = `http://127.0.0.1:${endpoint.address().port}/`;
  await deploy(run, [app], () => createAnalysis(run.client, [app], { url }));
  const withdrawalMs = await sample(Math.ceil(run.rollouts / 25), async (version) => {
    const asked = once(endpoint, "request", { signal: AbortSignal.timeout(ASKED_WITHIN_MS) }).catch(() => {
      throw new Error(`Version ${version} of ${app.name} was never measured.`);
    });
    const [time, [, response]] = await Promise.all([holdUnderAnalysis(run, app, version), asked]);
    await run.watch.untilStill(STILL_MS);
    const ms = await time(() => response.writeHead(200, { "content-type": "application/json" }).end('{"errors":1}'));
    await run.watch.until(app, version, "Degraded", ({ phase }) => phase === "Degraded");
    return ms;
  });
  return { withdrawalMs };
}
