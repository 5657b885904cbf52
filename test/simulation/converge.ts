// The end of a history: the faults stop, and people do only what Sluice says that it needs of them.
import { requestInStatus } from "./moves.ts";
import { Violation } from "./referee/violation.ts";
import { APPROVERS, kindOf } from "./scenario.ts";

const MOST_WAITS = 60;
/** Longer than any freeze and any jump of a clock. */
const LONG_WAIT_MS = 3 * 3_600_000;

/** A policy's run can no longer be started, or the gate holds to a result that someone has wiped from its run. */
const NEEDS_ANOTHER_ATTEMPT = /has not been started.*abort and retry|measure again/;

function heal(world) {
  const { namespace, bus, gate, runner } = world;
  bus.start();
  gate.isUp = runner.isUp = true;
  for (const map of [world.readyLimits, runner.readings, world.clocks.skews]) map.clear();
  for (const arrive of world.stragglers.splice(0)) arrive();
  if (world.deletedSpec) world.recreateRollout();
  namespace.edit({ paused: false, typo: null });
  const policy = namespace.get("PromotionPolicy", "production");
  if (policy) namespace.patch(policy, { spec: { typo: null } });
}

/** What is still amiss, if anything. */
function shortfallOf({ namespace, gate, referee }) {
  const { replicas, template, strategy } = namespace.get("Rollout").spec;
  const wanted = template.spec.containers[0].image.replace("shop:", "");
  const standing = namespace.sizes.split(" ").filter((size) => !size.endsWith(":0"));
  const [pending] = gate.pending;
  if (namespace.status.phase !== "Healthy") return `${namespace.status.message} ${pending?.waitingFor.join(" ") ?? ""}`;
  if (standing.join() !== (replicas ? `${wanted}:${replicas}` : "")) return "the wrong pods run";
  if (namespace.shows("live") !== wanted) return "the wrong revision is live";
  const isHeldByPolicy = namespace.status.message?.includes("takes effect with the next promotion");
  if (kindOf(strategy) === "routed" && !isHeldByPolicy && namespace.weight !== 0)
    return "the route has a canary weight";
  if (namespace.all("AnalysisRun").some(({ status }) => status.phase === "Running")) return "an analysis still runs";
  // With all memory destroyed, nothing is left to say that it was replaced. The gate's sweep ends it after a week.
  if (referee.entitlement.isForgotten) return undefined;
  return pending && `the promotion at ${pending.request.gate} is still pending`;
}

function help(world) {
  const { namespace, gate } = world;
  const { abort, message } = namespace.status;
  if (abort) return void namespace.ask({ abort: false });
  if (message?.startsWith("InconclusiveAnalysisRun")) return void requestInStatus(world, "promote");
  if (gate.pending.some(({ waitingFor }) => NEEDS_ANOTHER_ATTEMPT.test(waitingFor.join(" "))))
    return void namespace.ask({ abort: true });
  for (const { request } of gate.pending.filter(({ needsPerson }) => needsPerson)) {
    for (const actor of APPROVERS) gate.command(request.promotionId, { type: "approve", actor });
  }
}

/** Only some releases can do without a stable revision that is gone, so its template is applied as a last resort. */
function bringBackStable({ namespace }) {
  const { message, stableRS } = namespace.status;
  const { object } =
    namespace.changes.find(({ kind, key }) => kind === "ReplicaSet" && key.endsWith(`-${stableRS}`)) ?? {};
  if (object && message?.includes("Apply its template to bring it back"))
    namespace.release(object.spec.template.spec.containers[0].image.replace("shop:", ""));
}

export function converge(world) {
  const { namespace, log } = world;
  log?.("the faults stop");
  heal(world);
  for (let waits = 0; waits < MOST_WAITS; waits++) {
    world.rest();
    if (!shortfallOf(world)) return;
    if (waits === MOST_WAITS / 2) bringBackStable(world);
    help(world);
    world.rest();
    namespace.nowMs += waits === MOST_WAITS / 4 ? LONG_WAIT_MS : 31_000;
  }
  throw new Violation("convergence", `stuck at ${namespace.sizes}: ${shortfallOf(world)}`);
}
