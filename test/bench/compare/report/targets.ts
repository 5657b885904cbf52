import { MEASURES, machinesIn, peersIn, spreadIn } from "./measures.ts";

const { approval, withdrawal, blueGreen, canary, largeBlueGreen, idle, urgent, restart, largeRestart } = MEASURES;

/**
 * Sluice's figures against their targets, by medians. `met` is undefined without a figure from a single machine, and false
 * after a failed run.
 */
export function verdicts(results) {
  const median = (measure, contender = "sluice") => spreadIn(results, measure, contender)?.median ?? Number.NaN;
  const hasFailed = ({ scenario }) =>
    results.some((one) => one.failure && one.contender === "sluice" && one.scenario === scenario);
  const judged = (measures, label, figure, bound, limit) => {
    const runs = results.filter((one) => measures.some(({ scenario }) => scenario === one.scenario));
    const value = machinesIn(runs).length === 1 ? figure : Number.NaN;
    const holds = { "at most": value <= limit, under: value < limit, "at least": value >= limit, over: value > limit };
    const met = Number.isNaN(value) ? undefined : holds[bound] && !measures.some(hasFailed);
    return { label, value, target: `${bound} ${limit}`, met };
  };
  const alone = (measure, ...target) => judged([measure], measure.label, median(measure), ...target);
  const never = (measure) =>
    judged(
      [measure],
      `${measure.label}, in the worst run`,
      spreadIn(results, measure, "sluice")?.most ?? Number.NaN,
      "at most",
      0,
    );
  const ratio = (measure, above, below, ...target) =>
    judged(
      [measure],
      `${measure.label}; ${above} / ${below}`,
      median(measure, above) / median(measure, below),
      ...target,
    );
  const peers = peersIn(results);
  const againstPeers = (measure, limit) => peers.map((peer) => ratio(measure, "sluice", peer, "at most", limit));
  const growth = (small, large) =>
    judged([small, large], `${large.label}; over ${small.scenario}`, median(large) / median(small), "at most", 11);
  const lead = (peer) => (peer.endsWith("-unthrottled") ? ["over", 1] : ["at least", 3]);

  return [
    alone(approval.overBare, "at most", 8),
    ...againstPeers(approval.p50, 2),
    alone(approval.tail, "at most", 3),
    ...againstPeers(withdrawal.p50, 1),
    ...[blueGreen, canary].flatMap(({ seconds, writes }) => [
      ...peers.map((peer) => ratio(seconds, peer, "sluice", ...lead(peer))),
      ratio(seconds, "sluice", "floor", "at most", 1.5),
      ...againstPeers(writes, 0.5),
    ]),
    never(idle.requests),
    ...againstPeers(largeRestart.memory, 0.5),
    ...againstPeers(largeRestart.seconds, 1),
    never(largeRestart.writes),
    alone(urgent.approval, "under", 1000),
    alone(urgent.abort, "under", 1000),
    alone(urgent.orderedAbort, "under", 1000),
    growth(blueGreen.seconds, largeBlueGreen.seconds),
    growth(restart.seconds, largeRestart.seconds),
    growth(restart.memory, largeRestart.memory),
  ];
}
