import { percentile, spreadOf, sum } from "./statistics.ts";

const CONTROL_PLANE = ["etcd", "kube-apiserver", "kube-controller-manager", "simulated-node"];

const measure = (scenario, label, of) => ({ scenario, label, of });
const at = (field, percent) => (run) => percentile(run[field], percent);
const perRelease = (kind) => (run) => run.requests[kind] / run.releases;
const allServices = ({ memoryMiB }) =>
  sum(Object.entries(memoryMiB).map(([name, size]) => (CONTROL_PLANE.includes(name) ? 0 : size)));

const burstOf = (scenario) => ({
  seconds: measure(scenario, `${scenario}: until all are Healthy, s`, (run) => run.seconds),
  writes: measure(scenario, `${scenario}: writes per release`, perRelease("writes")),
  events: measure(scenario, `${scenario}: Events per release`, perRelease("events")),
  reads: measure(scenario, `${scenario}: reads per release`, perRelease("reads")),
});

const restartOf = (scenario) => ({
  seconds: measure(scenario, `${scenario}: until a change is acted on, s`, (run) => run.seconds),
  writes: measure(scenario, `${scenario}: writes for settled Rollouts`, (run) => run.requests.writes),
  memory: measure(scenario, `${scenario}: controller's memory, MiB`, (run) => run.memoryMiB.controller),
  peak: measure(scenario, `${scenario}: controller's peak memory, MiB`, (run) => run.peakMiB),
  total: measure(scenario, `${scenario}: memory of all services, MiB`, allServices),
});

/** Each turns what one run measured into one number. */
export const MEASURES = {
  approval: {
    p50: measure("approval", "approval: p50, ms", at("approvalMs", 50)),
    p99: measure("approval", "approval: p99, ms", at("approvalMs", 99)),
    bare: measure("approval", "approval: p50 of a bare Service patch, ms", at("barePatchMs", 50)),
    overBare: measure("approval", "approval: p50 / bare patch", (run) => {
      return percentile(run.approvalMs, 50) / percentile(run.barePatchMs, 50);
    }),
    tail: measure("approval", "approval: p99 / p50", (run) => {
      return percentile(run.approvalMs, 99) / percentile(run.approvalMs, 50);
    }),
  },
  withdrawal: { p50: measure("withdrawal", "withdrawal: p50, ms", at("withdrawalMs", 50)) },
  blueGreen: burstOf("blue-green"),
  canary: burstOf("canary"),
  largeBlueGreen: burstOf("blue-green-x10"),
  idle: {
    requests: measure("idle", "idle: requests but Leases and watches", (run) =>
      sum(Object.values(run.requests.detail)),
    ),
  },
  urgent: {
    samples: measure("urgent", "urgent: acts of each kind before the burst ended", (run) => run.barePatchMs.length),
    usualApproval: measure("urgent", "urgent: p50 of approvals, ms", at("approvalMs", 50)),
    approval: measure("urgent", "urgent: p99 of approvals, ms", at("approvalMs", 99)),
    usualAbort: measure("urgent", "urgent: p50 of aborts, ms", at("abortMs", 50)),
    abort: measure("urgent", "urgent: p99 of aborts, ms", at("abortMs", 99)),
    abortHeard: measure("urgent", "urgent: p99 of aborts reaching a watch, ms", at("abortHeardMs", 99)),
    usualOrderedAbort: measure("urgent", "urgent: p50 of aborts through the API, ms", at("orderedAbortMs", 50)),
    orderedAbort: measure("urgent", "urgent: p99 of aborts through the API, ms", at("orderedAbortMs", 99)),
    bare: measure("urgent", "urgent: p99 of a bare Service patch, ms", at("barePatchMs", 99)),
  },
  restart: restartOf("restart"),
  largeRestart: restartOf("restart-x10"),
};

export const ALL_MEASURES = Object.values(MEASURES).flatMap(Object.values);

/** What the runs that did not fail have measured. */
export const runsOf = (results, scenario, contender) =>
  results.flatMap((one) => (one.scenario === scenario && one.contender === contender && one.measured) || []);

/** Undefined without a run. */
export const spreadIn = (results, { scenario, of }, contender) =>
  spreadOf(runsOf(results, scenario, contender).map(of));

/** Each machine, with the scenarios that it ran. */
export const machinesIn = (results) =>
  [...Map.groupBy(results, ({ machine }) => machine)].map(([machine, own]) => ({
    machine,
    scenarios: [...new Set(own.map(({ scenario }) => scenario))],
  }));

export const peersIn = (results) =>
  [...new Set(results.map(({ contender }) => contender))]
    .filter((name) => name !== "sluice" && name !== "floor")
    .sort((a, b) => a.localeCompare(b));

export const contendersIn = (results) =>
  ["sluice", ...peersIn(results), "floor"].filter((name) => results.some(({ contender }) => contender === name));
