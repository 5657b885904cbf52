import { setTimeout as delay } from "node:timers/promises";
import { appsOf } from "../fleet.ts";
import { inLanes } from "../lanes.ts";
import { prepareBarePatch } from "./bare-patch.ts";
import { updateAll } from "./burst.ts";
import {
  AWAITING_APPROVAL,
  createAnalysis,
  holdForApproval,
  holdUnderAnalysis,
  timeUntil,
  UNDER_ANALYSIS,
} from "./held.ts";
import { deploy, takeOver } from "./steps.ts";

const EVERY_MS = 200;
/** Never called, since the first measurement is not due before the run has ended. */
const UNHURRIED = { url: "http://127.0.0.1/", initialDelay: "24h" };

/** No controller can act on an abort before a watch has brought it, so the benchmark's own watch is timed too. */
async function holdForAbort(run, app) {
  const time = await holdUnderAnalysis(run, app, 2);
  const heard = { app, version: 2, what: "seen to be aborted", holds: ({ isAborted }) => isAborted };
  return async () => {
    const [abortHeardMs, abortMs] = await Promise.all([
      timeUntil(run, heard, () => {}),
      time(() => run.contender.abort(app)),
    ]);
    return { abortMs, abortHeardMs };
  };
}

/** Gives the acts to time: by turns an approval, two kinds of abort and a bare patch. */
async function holdReleases(run) {
  const count = Math.ceil(run.rollouts / 10);
  const gated = appsOf("approved", count, AWAITING_APPROVAL);
  const [patched, ordered] = ["patched", "ordered"].map((group) => appsOf(group, count, UNDER_ANALYSIS));
  const analysed = [...patched, ...ordered];
  await run.contender.beginSetup?.();
  await deploy(run, [...gated, ...analysed], () => createAnalysis(run.client, analysed, UNHURRIED));
  const timeBarePatch = await prepareBarePatch(run);
  // A controller with no API of its own is patched both times, so that all carry the same load.
  const { orderAbort = run.contender.abort } = run.contender;
  const acts = [];
  await inLanes([...gated.keys()], async (index) => {
    const approve = await holdForApproval(run, gated[index], 2);
    const abort = await holdForAbort(run, patched[index]);
    const timeOrder = await holdUnderAnalysis(run, ordered[index], 2);
    acts.push(
      async () => ({ approvalMs: await approve() }),
      abort,
      async () => ({ orderedAbortMs: await timeOrder(() => orderAbort(ordered[index])) }),
      async () => ({ barePatchMs: await timeBarePatch() }),
    );
  });
  await takeOver(run);
  return acts;
}

/** A burst of its own, so that these acts do not add to the time and the requests of the other. */
export async function urgent(run, fleet) {
  const acts = await holdReleases(run);
  const samples = { approvalMs: [], abortMs: [], abortHeardMs: [], orderedAbortMs: [], barePatchMs: [] };
  let isOver = false;
  const burst = updateAll(run, fleet).finally(() => {
    isOver = true;
  });
  // None waits for the one before, or a slow answer would hide those that should have followed it.
  const timed = acts.map(async (act, index) => {
    await delay((index + 1) * EVERY_MS);
    if (!isOver) for (const [kind, ms] of Object.entries(await act())) samples[kind].push(ms);
  });
  const [{ seconds }] = await Promise.all([burst, ...timed]);
  if (Object.values(samples).some(({ length }) => length === 0))
    throw new Error("The burst was over before each kind of act had been timed: use more Rollouts.");
  return { ...samples, seconds };
}
