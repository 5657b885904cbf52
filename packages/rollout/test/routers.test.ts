// What holds for every router.
import { describe, expect, test } from "vitest";
import { leftoversOf, worldOf } from "../src/index.ts";
import { HALT, RoutedCluster } from "./routed-cluster.ts";
import {
  backends,
  gateway,
  gatewayRoute,
  HTTP_ROUTE,
  INGRESS,
  MANAGING_ROUTERS,
  ROUTERS,
  SHADOW,
  TESTERS,
  withManagedRoutes,
} from "./router-cases.ts";

const routing = (cluster) => ({ spec: cluster.routed.spec, weight: cluster.weight });
const withoutAnnotations = (object) => ({ ...object, metadata: { name: object.metadata.name } });

describe.each(ROUTERS)("$name", (router) => {
  const started = (canary = {}) => new RoutedCluster(router, canary).started();

  test("follows the steps and returns to the stable side, with no drift", () => {
    const cluster = new RoutedCluster(router, { steps: [{ setWeight: 30 }, HALT, { setWeight: 60 }] }).settle();
    const before = routing(cluster);
    const weights = new Set();
    cluster.afterWrite = () => weights.add(cluster.weight);
    cluster.release("b").settle().finish();
    expect([...weights]).toEqual([0, 30, 60, 100]);
    expect([routing(cluster), cluster.status.phase, cluster.repairs]).toEqual([before, "Healthy", []]);
  });

  // Kubernetes collects NGINX's canary Ingress.
  test.skipIf(router === INGRESS)("is put back when its Rollout is deleted, once the pods have gone", () => {
    const cluster = new RoutedCluster(router).settle();
    const before = routing(cluster);
    const cleanUp = () => {
      const world = worldOf([...cluster.objects.values()]);
      const { actions, remain } = leftoversOf(world, { namespace: "test", name: "shop" });
      for (const action of actions) cluster.perform(action);
      return remain;
    };
    cluster.remove(cluster.release("b").settle().get("Rollout"));
    expect([cleanUp(), cluster.weight]).toEqual([true, 30]);
    for (const set of cluster.all("ReplicaSet")) cluster.remove(set);
    expect([cleanUp(), cleanUp(), routing(cluster)]).toEqual([true, false, before]);
  });

  test.skipIf(router === INGRESS)("is put back by a Rollout of the same name that has no router", () => {
    const cluster = started();
    const { apiVersion, kind, metadata, spec } = cluster.get("Rollout");
    for (const object of [cluster.get("Rollout"), ...cluster.all("ReplicaSet")]) cluster.remove(object);
    const strategy = { blueGreen: { activeService: "live", previewService: "next" } };
    cluster.put({ apiVersion, kind, metadata: { name: metadata.name }, spec: { ...spec, strategy } });
    expect([cluster.settle().weight, cluster.status.phase]).toEqual([0, "Healthy"]);
  });

  test.each([
    ["an abort", (cluster) => cluster.ask({ abort: true }), 0],
    ["a third revision", (cluster) => cluster.release("c"), 30],
    ["a return to the stable revision", (cluster) => cluster.release("a"), 0],
    ["a change of steps", (cluster) => cluster.editCanary({ steps: [{ setWeight: 10 }, HALT] }), 10],
  ])("%s is not drift, wherever the watcher crashes", (_story, change, weight) => {
    const cluster = change(started());
    for (let writes = 0; writes < 50; writes++) cluster.step(1);
    expect([cluster.settle().weight, cluster.repairs]).toEqual([weight, []]);
  });

  test("a first weight that is not 0 is corrected, and is not drift", () => {
    const cluster = new RoutedCluster(router).replace(router.at(50)).settle();
    expect([cluster.weight, cluster.repairs]).toEqual([0, []]);
  });

  test.each([0, 80])("a replacement at weight %i is repaired, once", (weight) => {
    const cluster = started().replace(router.at(weight)).settle();
    expect(cluster.weight).toBe(30);
    expect(cluster.repairs).toEqual([expect.stringMatching(`: canary weight ${weight}\\b.* -> canary weight 30`)]);
  });

  test("a weight given to the canary side between releases is repaired", () => {
    const cluster = started().finish().replace(router.at(40)).settle();
    expect([cluster.weight, cluster.repairs.length]).toEqual([0, 1]);
  });

  test("a copy from before the release, put back with its annotations, is repaired", () => {
    const cluster = new RoutedCluster(router).settle();
    const copy = cluster.routed;
    cluster.release("b").settle().replace(copy).settle();
    expect([cluster.weight, cluster.repairs.length]).toEqual([30, 1]);
  });

  test("a replacement that changes no routing is not drift", () => {
    const cluster = started().replace(router.at(30)).settle();
    expect([cluster.weight, cluster.repairs]).toEqual([30, []]);
  });

  test("what others put on the object stays", () => {
    const cluster = started();
    const theirs = { labels: { team: "cart" }, annotations: { "example.com/note": "kept" } };
    cluster.patch(cluster.routed, { metadata: theirs });
    cluster.settle().finish();
    expect([cluster.routed.metadata, cluster.repairs]).toMatchObject([theirs, []]);
  });

  test("a missing object is unresolved", () => {
    const problems = new RoutedCluster(router, {}, []).problems;
    expect(problems[0]).toMatch(/^unresolved .* not found in namespace "test". Create it/);
    expect(new Set(problems).size).toBe(problems.length);
  });

  test("a missing destination is invalid, and holds the release until it is back", () => {
    const cluster = started().replace(router.broken).settle();
    expect(cluster.problems).toEqual([expect.stringMatching(/^invalid .*\. (Add|Give) /)]);
    expect(cluster.status.message).toMatch(/^InvalidSpec/);
    cluster.replace(router.objects()[0]).settle();
    expect([cluster.weight, cluster.status.phase]).toEqual([30, "Paused"]);
  });

  test("an abort works while the spec is invalid", () => {
    expect(started().editCanary({ stepz: [] }).settle().ask({ abort: true }).settle().weight).toBe(0);
  });

  test("no pod goes while the write that takes its weight away is outstanding", () => {
    const cluster = started({ dynamicStableScale: true }).release("c");
    cluster.afterWrite = () => expect(cluster.weight).toBeLessThanOrEqual(cluster.replicaSet("b").spec.replicas * 10);
    cluster.readyLimit = (version) => (version === "c" ? 0 : 10);
    expect(cluster.settle().sizes).toBe("a:10 b:0 c:3");
  });

  test.each([
    ["settled", (cluster) => cluster.finish()],
    ["paused", (cluster) => cluster],
  ])("taking over a %s Rollout changes no routing", (_story, prepare) => {
    const cluster = prepare(started());
    for (const object of cluster.objects.values()) {
      const ours = Object.keys(object.metadata.annotations ?? {}).filter((key) => key.startsWith("sluice.dev/"));
      cluster.patch(object, { metadata: { annotations: Object.fromEntries(ours.map((key) => [key, null])) } });
    }
    const snapshot = () => [routing(cluster), cluster.get("DestinationRule")?.spec];
    const before = snapshot();
    cluster.afterWrite = () => expect(snapshot()).toEqual(before);
    cluster.settle();
    expect([cluster.factsNamed("rollout.adopted").length, cluster.repairs]).toEqual([1, []]);
  });

  test("is wound down when the strategy drops it just after its first write", () => {
    const blueGreen = { activeService: "live", previewService: "next", autoPromotionEnabled: false };
    const cluster = new RoutedCluster(router);
    const moveTo = (strategy) => {
      const rollout = cluster.get("Rollout");
      return cluster.put({ ...rollout, spec: { ...rollout.spec, strategy } });
    };
    const { strategy } = cluster.get("Rollout").spec;
    // A router that was dropped earlier leaves a memory with no marks.
    cluster.settle();
    moveTo({ blueGreen });
    cluster.started();
    moveTo(strategy);
    while (!cluster.routed || !cluster.weight) expect(cluster.step()).toBe(true);
    moveTo({ blueGreen });
    cluster.release("c").settle();
    expect([cluster.shows("next"), cluster.routed ? cluster.weight : 0]).toEqual(["c", 0]);
  });

  test.each([
    ["another router", { canary: { ...HTTP_ROUTE.canary, trafficRouting: gateway({ httpRoute: "new" }) } }],
    ["no router", { canary: {} }],
    ["blue/green", { blueGreen: { activeService: "live", previewService: "next" } }],
  ])("a Rollout that moves to %s leaves the objects as it found them", (_story, { canary, blueGreen }) => {
    const cluster = started().replace(gatewayRoute([{ backendRefs: backends() }], { name: "new" }));
    const rollout = cluster.get("Rollout");
    const strategy = canary ? { canary: { ...canary, steps: rollout.spec.strategy.canary.steps } } : { blueGreen };
    cluster.put({ ...rollout, spec: { ...rollout.spec, strategy } });
    cluster.settle().finish().wait(60).settle();

    for (const { kind, metadata, spec } of router.objects()) {
      const left = cluster.get(kind, metadata.name);
      expect([left.spec, { ...left.metadata.annotations, ...left.metadata.labels }]).toEqual([spec, {}]);
    }
    expect(cluster.get("Ingress", "shop-web-canary")).toBeUndefined();
    expect([cluster.status.phase, cluster.repairs]).toEqual(["Healthy", []]);
    expect(cluster.replace(router.at(50)).settle().weight).toBe(50);
  });
});

describe.each(MANAGING_ROUTERS)("$name, with header and mirror routes", (router) => {
  const steps = [{ setWeight: 30 }, { setHeaderRoute: TESTERS }, { setMirrorRoute: SHADOW }, HALT];
  const started = (more = []) =>
    new RoutedCluster(router, { ...withManagedRoutes(router.canary), steps: [...steps, ...more] }).started();
  const forget = (cluster) =>
    cluster.editCanary({ steps: [{ setWeight: 30 }, HALT], trafficRouting: { managedRoutes: null } });

  test("a step with no match removes just its route", () => {
    const cluster = started([{ setHeaderRoute: { name: "testers" } }, HALT]);
    expect(cluster.managed).toEqual(["shadow", "testers"]);
    expect([cluster.grant().settle().managed, cluster.repairs]).toEqual([["shadow"], []]);
  });

  test.each([
    ["promotion", (cluster) => cluster.finish()],
    ["an abort", (cluster) => cluster.ask({ abort: true })],
    ["the removal of their steps", (cluster) => cluster.editCanary({ steps: [{ setWeight: 30 }, HALT] })],
    ["the removal of their steps and names", forget],
    ["that, after a replacement", (cluster) => forget(cluster.replace(withoutAnnotations(cluster.routed)))],
  ])("they go at %s", (_story, change) => {
    const cluster = change(started()).settle();
    expect([cluster.managed, cluster.problems, cluster.repairs]).toEqual([[], [], []]);
  });

  test("they are not left pointing at a canary that is scaled to nothing", () => {
    const cluster = started([{ setWeight: 0 }, { setCanaryScale: { replicas: 0 } }, HALT])
      .grant()
      .settle();
    const side = cluster.get("DestinationRule")?.spec.subsets[1].labels ?? cluster.get("Service", "next").spec.selector;
    expect([cluster.sizes, cluster.versionOf(side["rollouts-pod-template-hash"])]).toEqual(["a:10 b:0", "a"]);
  });

  test("they never show a revision that has not reached their step", () => {
    const cluster = new RoutedCluster(router, { ...withManagedRoutes(router.canary), steps: [HALT, ...steps] });
    cluster.started().grant().settle().release("c");
    const b = cluster.status.currentPodHash;
    const canarySide = () =>
      cluster.get("DestinationRule")?.spec.subsets[1].labels ?? cluster.get("Service", "next").spec.selector;
    cluster.afterWrite = () => expect(Object.values(canarySide()).includes(b) ? [] : cluster.managed).toEqual([]);
    expect(cluster.managed).toHaveLength(2);
    expect(cluster.settle().managed).toEqual([]);
  });

  test.each([
    ["removed", () => router.at(30), /: canary weight 30, stable weight 70 -> .*route testers/],
    ["edited", (object) => JSON.parse(JSON.stringify(object).replace('"yes"', '"no"')), /edited -> /],
  ])("one that is %s is repaired", (_story, spoil, repair) => {
    const cluster = started();
    const { spec } = cluster.routed;
    cluster.replace(spoil(cluster.routed)).settle();
    expect([cluster.routed.spec, cluster.repairs]).toEqual([spec, [expect.stringMatching(repair)]]);
  });

  test("they keep the match of their source, and follow a change of it without drift", () => {
    const cluster = started();
    const kept = /\/api|shop\.Cart/;
    const { spec } = cluster.routed;
    const field = spec.rules ? "rules" : "http";
    const moved = spec[field].map((rule) =>
      ["testers", "shadow"].includes(rule.name) ? rule : JSON.parse(JSON.stringify(rule).replace(kept, "$&2")),
    );
    cluster.patch(cluster.routed, { spec: { [field]: moved } });
    const matches = router.managedOf(cluster.settle().routed).map((rule) => JSON.stringify(rule.matches ?? rule.match));
    expect([matches, cluster.repairs]).toEqual([Array(2).fill(expect.stringMatching(/\/api2|Cart2/)), []]);
  });
});

test("an empty trafficRouting sizes pods and points Services as a router would, and writes no route", () => {
  const cluster = new RoutedCluster(HTTP_ROUTE, { trafficRouting: {} }).started();
  expect([cluster.sizes, cluster.shows("next"), cluster.weight]).toEqual(["a:10 b:3", "b", 0]);
  expect(cluster.editCanary({ dynamicStableScale: true }).problems).toEqual([
    expect.stringMatching(/^invalid dynamicStableScale: /),
  ]);
});

test("two routers move together, and the one that is raised is the one in the history", () => {
  const trafficRouting = { ...HTTP_ROUTE.canary.trafficRouting, ...INGRESS.canary.trafficRouting };
  const cluster = new RoutedCluster(HTTP_ROUTE, { trafficRouting }, [...HTTP_ROUTE.objects(), ...INGRESS.objects()]);
  cluster.started().replace(INGRESS.at(90)).settle();
  expect([cluster.weight, cluster.repairs]).toEqual([30, ["Ingress: canary weight 90 -> canary weight 30"]]);
});
