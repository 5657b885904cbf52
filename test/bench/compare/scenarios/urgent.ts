import { setTimeout as delay } from "node:timers/promises";
import { appsOf } from "../fleet.ts";
import { inLanes } from "../lanes.ts";
import { prepareBarePatch } from "./bare-patch.ts";
import { updateAll } from "./burst.ts";
import { AWAITING_APPROVAL, createAnalysis, holdForApproval, holdUnderAnalysis, UNDER_ANALYSIS } from "./held.ts";
import { deploy, takeOver } from "./steps.ts";

const EVERY_MS = 200;
/** Never called, since the first measurement is not due before the run has ended. */
const UNHURRIED = { url: "http://127.0.0.1/", initialDelay: "24h" };

/** Gives the acts to time: by turns an approval, an abort and a bare patch. */
async function holdReleases(run) {
  const count = Math.ceil(run.rollouts / 10);
  const [gated, analysed] = [appsOf("approved", count, AWAITING_APPROVAL), appsOf("aborted", count, UNDER_ANALYSIS)];
  await run.contender.beginSetup?.();
  await deploy(run, [...gated, ...analysed], () => createAnalysis(run.client, analysed, UNHURRIED));
  const timeBarePatch = await prepareBarePatch(run);
  const acts = [];
  await inLanes([...gated.keys()], async (index) => {
    const approve = await holdForApproval(run, gated[index], 2);
    const time = await holdUnderAnalysis(run, analysed[index], 2);
    const abort = () => time(() => run.contender.abort(analysed[index]));
    acts.push(["approvalMs", approve], ["abortMs", abort], ["barePatchMs", timeBarePatch]);
  });
  await takeOver(run);
  return acts;
}

/** A burst of its own, so that these acts do not add to the time and the requests of the other. */
export async function urgent(run, fleet) {
  const acts = await holdReleases(run);
  const samples = { approvalMs: [], abortMs: [], barePatchMs: [] };
  let isOver = false;
  const burst = updateAll(run, fleet).finally(() => {
    isOver = true;
  });
  // None waits for the one before, or a slow answer would hide those that should have followed it.
  const timed = acts.map(async ([kind, act], index) => {
    await delay((index + 1) * EVERY_MS);
    if (!isOver) samples[kind].push(await act());
  });
  const [{ seconds }] = await Promise.all([burst, ...timed]);
  if (samples.abortMs.length === 0) throw new Error("The burst was over before the first abort: use more Rollouts.");
  return { ...samples, seconds };
}
