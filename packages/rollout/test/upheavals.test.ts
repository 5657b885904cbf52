// Changes of strategy in mid-release, deleted objects, and restores from a backup.
import { POD_HASH_LABEL } from "@sluice/resources";
import { expect, test } from "vitest";
import { Cluster } from "./cluster.ts";
import { ANALYSIS, hashOf, ROUTED, SERVICES, templateOf } from "./namespace.ts";

const blueGreen = { activeService: "live", previewService: "next", autoPromotionEnabled: false };
const pausedAt = (setWeight, canary = SERVICES) => ({ canary: { ...canary, steps: [{ setWeight }, { pause: {} }] } });
const THERE_AND_BACK = [{ setWeight: 100 }, { pause: {} }, { setWeight: 25 }];
const STAGED = { replicas: 10, annotations: { "sluice.dev/replicas": "staged" } };
const waiting = (strategy, spec) => new Cluster(strategy, spec).settle().release("b").settle();

function finish(cluster) {
  while (cluster.pending) cluster.grant().settle();
  return cluster.wait(31).settle();
}

/** As a backup tool does: the same objects with new UIDs, no status and no owners. */
function restore(cluster) {
  for (const object of [cluster.get("Rollout"), ...cluster.all("ReplicaSet")]) {
    cluster.remove(object);
    const { name, labels, annotations } = object.metadata;
    cluster.put({ ...object, metadata: { name, labels, annotations }, status: undefined });
  }
  return cluster.settle();
}

test.each([
  ["with no router", SERVICES],
  ["with a router", ROUTED],
])("a canary %s that becomes a blue/green does not get the active Service for its weight", (_kind, canary) => {
  const cluster = waiting(pausedAt(25, canary));
  const shown = new Set();
  cluster.afterWrite = () => shown.add(cluster.shows("live"));
  cluster.readyLimit = (version) => (version === "a" ? 3 : 4);
  cluster.edit({ strategy: { canary: null, blueGreen } }).settle();
  expect([[...shown], cluster.pending.gate]).toEqual([["a"], "cutover"]);
});

test("a Service that is no longer named follows the stable revision, and is then given back", () => {
  const cluster = new Cluster({ blueGreen })
    .settle()
    .release("b", { strategy: { blueGreen: null, ...pausedAt(25, {}) } });
  const withoutPods = [];
  cluster.afterWrite = () =>
    cluster.replicaSet(cluster.shows("live"))?.spec.replicas === 0 && withoutPods.push(cluster.sizes);
  expect(cluster.settle().shows("live")).toBe("a");
  expect(finish(cluster).get("Service", "live").spec.selector).toEqual({ app: "shop" });
  expect(withoutPods).toEqual([]);
});

test("under a policy, a Service that is only proposed shows the stable revision", () => {
  const cluster = new Cluster({ blueGreen }).settle().policy({ approvals: {} }).settle();
  cluster.resetService("renamed");
  cluster.release("b", { strategy: { blueGreen: { activeService: "renamed" } } }).settle();
  expect(cluster.shows("renamed")).toBe("a");
  expect(finish(cluster).shows("renamed")).toBe("b");
});

test("a route that is dropped is wound down only as fast as a shrunken stable grows back", () => {
  const cluster = waiting(pausedAt(75, { ...ROUTED, dynamicStableScale: true }));
  cluster.readyLimit = (version) => (version === "a" ? 2 : 4);
  cluster.edit({ strategy: { canary: { trafficRouting: null, dynamicStableScale: null } } }).settle();
  expect([cluster.weight, cluster.sizes]).toEqual([50, "a:4 b:3"]);
  cluster.readyLimit = () => 4;
  expect(cluster.settle().weight).toBe(0);
});

test("with no router, the stable Service is not left with no pods at full weight", () => {
  expect(waiting(pausedAt(100)).shows("live")).toBe("b");
});

test("weight leaves a canary Service that is deleted", () => {
  const cluster = waiting(pausedAt(50, ROUTED));
  cluster.remove(cluster.get("Service", "next"));
  expect(cluster.settle().weight).toBe(0);
});

test.each([
  ["with a router", ROUTED, 50],
  ["with no router", {}, 25],
])("a fix for a canary %s gets to its gate while the stable revision is sick", (_kind, canary, weight) => {
  const cluster = waiting(pausedAt(weight, canary));
  cluster.readyLimit = (version) => (version === "a" ? 1 : 4);
  expect(cluster.settle().release("c").settle().pending).toMatchObject({ revision: 3, gate: "step-1" });
  expect(finish(cluster).sizes).toBe("a:0 b:0 c:4");
});

test("spec.paused stops a rolling update where it is", () => {
  const cluster = waiting({ canary: {} }, { replicas: 10 });
  cluster.readyLimit = (version) => (version === "b" ? 1 : 10);
  const size = cluster.grant().settle().replicaSet("b").spec.replicas;
  cluster.readyLimit = () => 10;
  expect(cluster.edit({ paused: true }).settle().replicaSet("b").spec.replicas).toBe(size);
  expect(cluster.edit({ paused: false }).settle().sizes).toBe("a:0 b:10");
});

test("background analysis that would start after the last step still runs", () => {
  const cluster = waiting({ canary: { analysis: { ...ANALYSIS, startingStep: 5 } } });
  expect(cluster.pending.terms.analyses).toMatchObject([{ background: true }]);
});

test("a Service may not select on a label that pods get only with their role", () => {
  const cluster = new Cluster({ blueGreen: { ...blueGreen, activeMetadata: { labels: { role: "live" } } } });
  cluster.resetService("live", { role: "live" });
  expect(cluster.settle().status.message).toContain("selects role=live");
});

test("a deleted stable ReplicaSet comes back under its own hash, after its name is free", () => {
  const cluster = finish(new Cluster({ blueGreen }, STAGED).settle().edit({ replicas: 3 }).settle());
  const twin = cluster.patch(cluster.replicaSet("a"), { metadata: { deletionTimestamp: "2030-01-01T00:00:00Z" } });
  cluster.settle().remove(twin);
  expect([cluster.settle().status.phase, hashOf(cluster.replicaSet("a"))]).toEqual(["Healthy", hashOf(twin)]);
});

test.each([
  ["a blue/green", { blueGreen }, (cluster) => cluster, "a:4 b:4"],
  ["a canary", pausedAt(25, ROUTED), (cluster) => cluster, "a:4 b:1"],
  ["a canary that is then replaced", pausedAt(25), (cluster) => cluster.release("c"), "a:3 b:0 c:1"],
  ["a release with an invalid spec", { blueGreen }, (cluster) => cluster.edit({ typo: true }), "a:4 b:4"],
  ["a release that is then taken back", { blueGreen }, (cluster) => cluster.release("a"), "a:4 b:0"],
])("the stable ReplicaSet of %s comes back in mid-release, with no gate", (_story, strategy, then, sizes) => {
  const cluster = waiting(strategy);
  const deleted = cluster.replicaSet("a");
  cluster.remove(deleted);
  then(cluster).settle().wait(31).settle();
  expect([cluster.sizes.split(" ").sort().join(" "), cluster.shows("live")]).toEqual([sizes, "a"]);
  expect([cluster.replicaSet("a").spec.template, cluster.decisions.size]).toEqual([deleted.spec.template, 0]);
});

test.each([
  ["a blue/green", { blueGreen }],
  ["a canary whose weight falls", { canary: { ...ROUTED, steps: THERE_AND_BACK } }],
  ["a canary with no router whose weight falls", { canary: { maxUnavailable: 0, steps: THERE_AND_BACK } }],
])("a stable template that is too large to copy is said to be gone, and %s still ends", (_kind, strategy) => {
  const template = {
    ...templateOf("a"),
    metadata: { labels: { app: "shop" }, annotations: { big: "x".repeat(100_000) } },
  };
  const cluster = waiting(strategy, { template });
  cluster.remove(cluster.replicaSet("a"));
  expect(cluster.settle().status.message).toContain("The stable ReplicaSet is gone");
  expect(finish(cluster).status.phase).toBe("Healthy");
});

test("deleting the newest of two held first revisions does not make the other stable", () => {
  const cluster = new Cluster({ blueGreen }).policy({ holdFirstRevision: true }).settle().release("b").settle();
  cluster.resetService("live", { [POD_HASH_LABEL]: hashOf(cluster.replicaSet("a")) });
  cluster.remove(cluster.replicaSet("b"));
  expect([cluster.settle().sizes, cluster.pending.first]).toEqual(["a:0 b:0", true]);
});

test("a template that changes before the first ReplicaSet has a memory is still a first revision", () => {
  const cluster = new Cluster({ blueGreen });
  cluster.step();
  expect([cluster.release("b").settle().status.phase, cluster.sizes]).toEqual(["Healthy", "a:0 b:4"]);
});

test("when memory is lost, the step in the status is no request to skip the first gate", () => {
  const cluster = waiting({ canary: { ...ROUTED, steps: [{ pause: {} }, { pause: {} }] } })
    .grant()
    .settle();
  cluster.patch(cluster.replicaSet("b"), { metadata: { annotations: { "sluice.dev/memory": null } } });
  cluster.patch(cluster.replicaSet("a"), { metadata: { annotations: { "sluice.dev/memory": null } } });
  expect(cluster.settle().pending).toMatchObject({ gate: "step-0", clientRequest: undefined });
});

test("a canary that has all the pods keeps the active Service of a blue/green until stable is back", () => {
  const cluster = waiting(pausedAt(100));
  cluster.readyLimit = (version) => (version === "a" ? 0 : 4);
  expect(
    cluster
      .edit({ strategy: { canary: null, blueGreen } })
      .settle()
      .shows("live"),
  ).toBe("b");
  cluster.readyLimit = () => 4;
  expect(cluster.settle().shows("live")).toBe("a");
});

test("a canary that has all the pods and is given a router keeps its traffic until stable is back", () => {
  const cluster = waiting(pausedAt(100));
  cluster.readyLimit = (version) => (version === "a" ? 0 : 4);
  const sides = new Set();
  cluster.afterWrite = () => sides.add(`${cluster.shows("live")} at ${100 - cluster.weight}`);
  cluster.edit({ strategy: pausedAt(25, ROUTED) }).settle();
  expect([...sides]).toEqual(["b at 100", "b at 0", "a at 0"]);
  cluster.readyLimit = () => 4;
  expect(cluster.settle().weight).toBe(25);
});

test("a policy's run that is deleted is measured again under a new promotion", () => {
  const cluster = new Cluster({ blueGreen }).settle().policy({ analysis: ANALYSIS }).release("b").settle();
  const [run] = cluster.all("AnalysisRun");
  cluster.remove(run);
  const { attempt, policies } = cluster.settle().pending;
  expect([attempt, policies[0].analyses[0].uid]).toEqual([2, cluster.all("AnalysisRun")[0].metadata.uid]);
});

test("an abort between a cutover's memory and its switch does not make the switch", () => {
  const cluster = waiting({ blueGreen: { ...blueGreen, postPromotionAnalysis: ANALYSIS } }).grant();
  cluster.step(2);
  cluster.readyLimit = (version) => (version === "a" ? 0 : 4);
  cluster.runPods(cluster.replicaSet("a"));
  expect(cluster.ask({ abort: true }).settle().shows("live")).toBe("a");
});

test.each([
  ["a new template", 1, (cluster) => cluster.release("c"), { revision: 3, attempt: 1 }],
  ["a new template", 9, (cluster) => cluster.release("c"), { revision: 3, attempt: 1 }],
  ["a retry", 1, (cluster) => cluster.ask({ abort: false }), { revision: 2, attempt: 2 }],
])("an abort reaches the history when %s follows after at most %i writes", (_what, writes, follow, next) => {
  const cluster = waiting({ blueGreen }).ask({ abort: true });
  cluster.step(writes);
  expect(follow(cluster).settle().pending).toMatchObject(next);
  expect(cluster.factsNamed("rollout.aborted")).toMatchObject([{ data: { revision: 2, attempt: 1 } }]);
});

test.each([
  ["waits at its gate", (cluster) => cluster.release("c")],
  ["has been replaced in its turn", (cluster) => cluster.release("c").settle().release("d")],
  ["is a rollback", (cluster) => cluster.release("a")],
])("a completion that the bus lost is told again when the next release %s", (_what, follow) => {
  const cluster = waiting({ blueGreen }).grant().settle();
  const ofB = () => [...cluster.facts.values()].filter(({ data }) => data.images[0] === "shop:b");
  const told = ofB();
  expect(told.map(({ name }) => name)).toEqual(["rollout.updated", "rollout.promoted", "rollout.completed"]);
  follow(cluster).settle().facts.clear();
  cluster.step();
  expect(ofB()).toEqual(told);
});

test("when a promotion ends a route, the stable side turns before it gets the weight", () => {
  const cluster = new Cluster(pausedAt(50, { ...ROUTED, dynamicStableScale: true })).settle().policy({}).settle();
  const intoTheVoid = [];
  cluster.afterWrite = () =>
    cluster.weight < 100 &&
    cluster.replicaSet(cluster.shows("live")).spec.replicas === 0 &&
    intoTheVoid.push(cluster.sizes);
  finish(cluster.release("b", { strategy: { canary: null, blueGreen } }).settle());
  expect([intoTheVoid, cluster.weight, cluster.shows("live")]).toEqual([[], 0, "b"]);
});

test("a route that is still winding down does not lend its weight to a preview", () => {
  const cluster = waiting(pausedAt(75, { ...ROUTED, dynamicStableScale: true }));
  cluster.readyLimit = (version) => (version === "a" ? 1 : 4);
  cluster.release("c", { strategy: { canary: null, blueGreen } }).settle();
  expect([cluster.weight, cluster.shows("next")]).toEqual([75, "b"]);
  cluster.readyLimit = () => 4;
  expect([cluster.settle().weight, cluster.shows("next")]).toEqual([0, "c"]);
});

test("a route's weight waits for the stable pods, also when its router is dropped and comes back", () => {
  const cluster = waiting(pausedAt(50, ROUTED));
  cluster.readyLimit = (version) => (version === "a" ? 2 : 4);
  cluster.settle().edit({ strategy: { canary: { trafficRouting: null, steps: [{ pause: {} }] } } });
  expect(cluster.settle().weight).toBe(50);
  expect(cluster.edit({ strategy: pausedAt(25, ROUTED) }).settle().weight).toBe(50);
  cluster.readyLimit = () => 4;
  expect(cluster.settle().weight).toBe(25);
});

test("the canary side does not turn back to a replaced revision when the next step lowers the weight", () => {
  const steps = [{ setWeight: 50 }, { setWeight: 25 }, { pause: {} }];
  const cluster = waiting(pausedAt(50, ROUTED));
  cluster.readyLimit = (version) => (version === "a" ? 2 : 4);
  cluster.settle().release("c", { strategy: { canary: { steps } } });
  const shown = ["b"];
  cluster.afterWrite = () => shown.at(-1) !== cluster.shows("next") && shown.push(cluster.shows("next"));
  for (let writes = 0; writes < 30 && shown.length === 1; writes++) {
    cluster.runPods(cluster.replicaSet("c") ?? cluster.replicaSet("b"));
    cluster.step(2);
  }
  // The status goes on to the next step, and the watcher dies before the old weight is forgotten.
  cluster.step(1);
  expect(cluster.status.currentStepIndex).toBe(1);
  expect([cluster.settle().weight, shown]).toEqual([50, ["b", "c"]]);
});

test("a replaced revision that still remembers a weight gets none once the canary side shows the stable one", () => {
  const cluster = finish(waiting(pausedAt(50, ROUTED)).release("c").settle());
  const set = cluster.replicaSet("b");
  const memory = { ...JSON.parse(set.metadata.annotations["sluice.dev/memory"]), exposure: 50 };
  cluster.patch(set, { metadata: { annotations: { "sluice.dev/memory": JSON.stringify(memory) } } });
  cluster.resetRoute(100);
  cluster.afterWrite = () => expect(cluster.shows("next")).toBe("c");
  expect(cluster.settle().weight).toBe(0);
});

test("with memory lost on the way back, a live revision that was never stable does not become so", () => {
  const cluster = waiting({ blueGreen: { ...blueGreen, postPromotionAnalysis: ANALYSIS } });
  cluster.readyLimit = (version) => (version === "a" ? 0 : 4);
  cluster.grant().settle().release("a").settle();
  cluster.patch(cluster.replicaSet("a"), { metadata: { annotations: { "sluice.dev/memory": null } } });
  expect(cluster.shows("live")).toBe("b");
  expect(cluster.versionOf(cluster.settle().status.stableRS)).toBe("a");
});

test("the canary side turns only after a weight that the next revision may not have is gone", () => {
  const cluster = new Cluster(pausedAt(25, ROUTED), { replicas: 0 }).settle().release("b");
  cluster.resetRoute(100);
  cluster.afterWrite = () => expect([cluster.shows("next"), cluster.weight]).not.toEqual(["b", 100]);
  expect([cluster.settle().shows("next"), cluster.weight]).toEqual(["b", 25]);
});

const editSteps = (cluster) => cluster.edit({ strategy: pausedAt(25, ROUTED) });
const aborted = (cluster) => cluster.ask({ abort: true }).settle().wait(5);

function afterFirstWrite(cluster) {
  cluster.step(1);
  return cluster;
}

test.each([
  ["with a change of steps", editSteps],
  ["between the status and the memory of a new attempt", (cluster) => afterFirstWrite(editSteps(cluster))],
  ["again, as changed steps lift the first", (cluster) => afterFirstWrite(editSteps(aborted(cluster)))],
  ["with a change of strategy", (cluster) => cluster.edit({ strategy: { canary: null, blueGreen } })],
])("an abort that comes %s is not lost", (_when, change) => {
  const cluster = change(waiting(pausedAt(50, ROUTED))).ask({ abort: true });
  afterFirstWrite(cluster).wait(5).settle();
  expect([cluster.status.abort, cluster.weight, cluster.pending]).toEqual([true, 0, undefined]);
  expect(cluster.factsNamed("rollout.aborted")).toHaveLength(1);
});

test("changed steps lift an abort that came before them", () => {
  const cluster = editSteps(aborted(waiting(pausedAt(50, ROUTED)))).settle();
  expect([cluster.status.abort, cluster.weight, cluster.pending.attempt]).toEqual([undefined, 25, 2]);
});

test("an abort outlasts a change of strategy that a policy held until it was deleted", () => {
  const cluster = waiting({ blueGreen }).policy({ approvals: { required: 1 } });
  aborted(cluster.edit({ strategy: { blueGreen: null, ...pausedAt(25, ROUTED) } }).settle());
  cluster.remove(cluster.get("PromotionPolicy", "production"));
  expect([cluster.settle().status.abort, cluster.weight]).toEqual([true, 0]);
  expect(cluster.ask({ abort: false }).settle().weight).toBe(25);
});

test("deleting a rejected revision's ReplicaSet is no retry", () => {
  const cluster = waiting(pausedAt(50, ROUTED)).decide("rejected").settle().wait(31).settle();
  cluster.remove(cluster.replicaSet("b"));
  expect([cluster.settle().status.abort, cluster.weight]).toEqual([true, 0]);
});

test("a status written before any ReplicaSet exists does not spare a first revision its policy", () => {
  const hash = new Cluster({ blueGreen }).settle().status.stableRS;
  const cluster = new Cluster({ blueGreen }).policy({ holdFirstRevision: true }).ask({ stableRS: hash }).settle();
  expect([cluster.sizes, cluster.pending.first]).toEqual(["a:0", true]);
});

test("a restore at zero replicas does not make a rejected revision stable", () => {
  const cluster = waiting({ blueGreen }).decide("rejected").settle().release("a").settle().wait(31).scale(0).settle();
  cluster.resetService("live");
  expect(restore(cluster).scale(4).settle().sizes).toBe("a:4 b:0");
  expect(cluster.get("Service", "live").spec.selector[POD_HASH_LABEL]).toBe(hashOf(cluster.replicaSet("a")));
});

test.each([
  ["a canary at full weight at its gate", () => waiting(pausedAt(100)), { phase: "Paused" }, "a:0 b:4"],
  [
    "an abort",
    () => waiting(pausedAt(50, ROUTED)).ask({ abort: true }).settle().wait(31).settle(),
    { abort: true },
    "a:4 b:0",
  ],
  [
    "a staged count",
    () => new Cluster({ blueGreen }, STAGED).settle().release("b", { replicas: 3 }).settle(),
    { phase: "Paused" },
    "a:10 b:3",
  ],
])("a restore keeps %s", (_what, prepare, status, sizes) => {
  const cluster = restore(prepare());
  expect(cluster.status).toMatchObject({ ...status, stableRS: hashOf(cluster.replicaSet("a")) });
  expect(cluster.sizes).toBe(sizes);
});

test.each([
  [
    "another template follows an autoscaler's write",
    (cluster) => cluster.release("b", { replicas: 3 }).settle().scale(4).settle().release("c"),
  ],
  ["the count is to be 0", (cluster) => cluster.edit({ replicas: 0 })],
  [
    "the annotation is misspelt",
    (cluster) =>
      cluster.patch(cluster.edit({ replicas: 3 }).get("Rollout"), {
        metadata: { annotations: { "sluice.dev/replicas": "Staged" } },
      }),
  ],
])("the stable revision keeps its staged count when %s", (_story, change) => {
  const cluster = new Cluster(pausedAt(50, ROUTED), STAGED).settle();
  change(cluster);
  expect(cluster.settle().all("ReplicaSet")[0].spec.replicas).toBe(10);
  expect(cluster.weight === 0 || cluster.replicaSet(cluster.shows("next")).spec.replicas > 0).toBe(true);
});

test("a Lease of Argo's that drove nothing does not pass a waiting completion gate", () => {
  const cluster = waiting({ canary: { ...ROUTED, steps: [{ setWeight: 25 }] } });
  cluster.peerSeen = "2030-01-01T00:00:00Z";
  expect([cluster.settle().weight, cluster.pending.gate]).toEqual([25, "completion"]);
});

test.each([
  ["the stable template is back", (cluster) => cluster.release("a")],
  ["the spec is invalid", (cluster) => cluster.edit({ typo: true })],
])("a waiting revision whose ReplicaSet is deleted while %s is followed by a higher one", (_what, change) => {
  const cluster = waiting({ blueGreen });
  change(cluster).remove(cluster.replicaSet("b"));
  const { data } = cluster.settle().factsNamed("rollout.updated").at(-1);
  expect([data.revision, data.images, cluster.shows("live")]).toEqual([3, ["shop:a"], "a"]);
});

test("its number is not used again after an older revision has stood in for it", () => {
  const cluster = waiting({ blueGreen }).release("c").settle().edit({ typo: true });
  cluster.remove(cluster.replicaSet("c"));
  const { data } = cluster.settle().release("a").settle().factsNamed("rollout.updated").at(-1);
  expect([data.revision, data.images]).toEqual([4, ["shop:a"]]);
});

test("an abort is told of although two more templates came before the next plan", () => {
  const cluster = waiting({ blueGreen }).decide("rejected");
  cluster.step();
  cluster.release("c").step();
  const aborts = cluster.release("a").settle().factsNamed("rollout.aborted");
  expect(aborts.map(({ data }) => data.images)).toEqual([["shop:b"]]);
});

test("a skip under an inconclusive background analysis measures again, and skips nothing", () => {
  const cluster = waiting({ canary: { analysis: ANALYSIS, steps: [{ pause: {} }, { setWeight: 50 }] } });
  cluster.measure("Inconclusive").settle().ask({ currentStepIndex: 1, pauseConditions: null }).settle();
  expect([cluster.all("AnalysisRun").length, cluster.status.currentStepIndex]).toEqual([2, 0]);
  expect(cluster.pending).toMatchObject({ gate: "step-0", clientRequest: undefined });
});

test("a selector does not make a revision stable that is remembered as never having run", () => {
  const cluster = waiting({ canary: { ...ROUTED, steps: [{ pause: {} }] } })
    .release("c")
    .settle();
  for (const version of ["a", "c"]) cluster.remove(cluster.replicaSet(version));
  cluster.resetService("live", { "rollouts-pod-template-hash": hashOf(cluster.replicaSet("b")) });
  cluster.ask({ stableRS: null }).settle();
  expect([cluster.sizes, cluster.versionOf(cluster.status.stableRS)]).toEqual(["b:0 c:0", undefined]);
});

test("nor does it when no ReplicaSet has a pod or a memory", () => {
  const cluster = new Cluster({ blueGreen }).settle().policy({ approvals: { required: 1 } });
  const selector = { [POD_HASH_LABEL]: hashOf(cluster.replicaSet("a")) };
  const unborn = { metadata: { annotations: { "sluice.dev/memory": null } }, spec: { replicas: 0 } };
  cluster.release("b").settle();
  for (const set of cluster.all("ReplicaSet")) cluster.patch(set, unborn);
  cluster.resetService("live", selector);
  cluster.ask({ stableRS: null }).settle();
  expect([cluster.replicaSet("a").spec.replicas, cluster.versionOf(cluster.status.stableRS)]).toEqual([0, undefined]);
});
