// These start watchers and runners of their own, with scopes that leave the stack's other tests alone.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ANALYSIS_RUNS, INSTANCE_ID_LABEL, LEASES, ROLLOUTS } from "@sluice/resources";
import { startApiProxy } from "../support/api-proxy.ts";
import { chartAccounts } from "../support/chart.ts";
import { eventually, test } from "../support/e2e.ts";
import { gatedShop, rollout, runs, scriptTemplate } from "../support/manifests.ts";
import { metricsOf } from "../support/service.ts";
import { PAUSED, pausedAt } from "../support/statuses.ts";

const starterOf = (stack, onTestFinished) => async (name, env) => {
  const replica = await stack.sluice.replica(name, env);
  onTestFinished(() => replica.kill());
  return replica;
};

const leads = async (watcher) => /^sluice_leader 1$/m.test(await metricsOf(watcher));
const reports = async (watcher, { namespace }) =>
  (await metricsOf(watcher)).includes(`rollout_info{namespace="${namespace}"`);

test.concurrent("a leader that is frozen past its Lease starts no write when it thaws, and nothing is done twice", async ({
  app,
  stack,
  expect,
  onTestFinished,
}) => {
  const start = starterOf(stack, onTestFinished);
  using proxy = await startApiProxy(stack.cluster);
  const scope = {
    SLUICE_INSTANCE_ID: app.namespace,
    SLUICE_LEASE_NAMESPACE: app.namespace,
    KUBECONFIG: stack.cluster.kubeconfig,
  };
  // The first Lease is short so that the test is. The second is long so that a busy machine cannot end it.
  const [old] = await Promise.all([
    start("watcher", { ...scope, SLUICE_LEASE_SECONDS: "4", KUBECONFIG: proxy.kubeconfig }),
    start("analysis-runner", scope),
    start("audit"),
  ]);
  const steps = [{ setWeight: 30 }, { pause: {} }, { analysis: runs("true") }, { setWeight: 60 }, { pause: {} }];
  const canary = (version) =>
    rollout(version, { canary: { steps } }, { metadata: { labels: { [INSTANCE_ID_LABEL]: app.namespace } } });
  const a = await app.deploy([scriptTemplate(), canary("v1")]);
  await app.apply(canary("v2"));
  await app.reaches(pausedAt(1));
  const { id, podHash: b } = await app.pending({ gate: "step-1" });
  const versions = await app.record(ROLLOUTS);
  // Its last write, so that none is half sent when it freezes.
  await app.hasReason("RolloutPaused");

  await old.freeze();
  // Both wait in its sockets, so it thaws with a grant to use and a count to raise.
  await app.approve({ id });
  await app.scale(4);
  const next = await start("watcher", { ...scope, SLUICE_LEASE_SECONDS: "600" });
  await app.reaches({ ...pausedAt(4), stableRS: a });

  const thawedAt = proxy.calls.length;
  const sinceThaw = () => proxy.calls.slice(thawedAt);
  await old.thaw();
  await app.approve({ gate: "step-4" });
  await app.reaches({ phase: "Healthy", stableRS: b });
  await eventually(() =>
    expect(sinceThaw().filter(({ url }) => url.pathname.includes("/leases/")).length).toBeGreaterThan(2),
  );
  // A renewal that was under way is conditional, and fails.
  const writes = sinceThaw().filter(({ method, url }) => method !== "GET" && !url.pathname.includes("/leases/"));
  expect(writes.map(({ method, url }) => [method, url.pathname])).toEqual([]);
  expect([await leads(old), await reports(old, app), await leads(next)]).toEqual([false, false, true]);
  expect((await fetch(`${old.healthUrl}/readyz`)).status).toBe(200);

  const indexes = versions.map(({ status }) => status.currentStepIndex);
  expect(indexes).toEqual(indexes.toSorted((x, y) => x - y));
  expect(await app.runs()).toHaveLength(1);
  await app.hasHistory("rollout.completed", [{}, { data: { podHash: b } }]);
  await app.hasHistory("promotion.approved", [{ data: { promotionId: id } }, {}]);
  const facts = (await app.history()).filter(({ type }) =>
    /\.(rollout\.|promotion\.granted|analysis\.completed)/.test(type),
  );
  expect(new Set(facts.map(({ type, data }) => JSON.stringify([type, data]))).size).toBe(facts.length);

  // A clean stop does not make the standby wait out the Lease.
  await next.stop();
  await app.apply(canary("v3"));
  await app.pending({ revision: 3, gate: "step-1" });
  await eventually(async () => expect(await leads(old)).toBe(true));
});

test.concurrent("with rights in one namespace alone it takes that from the cluster's watcher, and gives it back", async ({
  app,
  newApp,
  stack,
  expect,
  onTestFinished,
}) => {
  const start = starterOf(stack, onTestFinished);
  const { namespace } = app;
  const folder = mkdtempSync(join(tmpdir(), "sluice-accounts-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const values = { namespaces: [namespace], clusterObjects: false, clusterPolicies: "ignore" };
  const accounts = await chartAccounts(stack, folder, { namespace: `${namespace}-sluice`, values });
  const scoped = (name, env) => start(name, { SLUICE_NAMESPACES: namespace, ...accounts[name], ...env });
  const shop = (version) => gatedShop(version, { prePromotionAnalysis: runs("true") });
  const wide = stack.sluice.services.watcher;

  await expect(scoped("watcher")).rejects.toThrow(/may not list ClusterPromotionPolicies/);
  await app.deploy(shop("v1"));
  const [narrow] = await Promise.all([
    scoped("watcher", { SLUICE_CLUSTER_POLICIES: "ignore", SLUICE_LEASE_SECONDS: "600" }),
    scoped("analysis-runner"),
  ]);
  await eventually(async () => expect([await reports(narrow, app), await reports(wide, app)]).toEqual([true, false]));
  expect(await metricsOf(narrow)).toMatch(/^sluice_watcher_cluster_policies_ignored 1$/m);

  // With the scoped watcher frozen, the other would be the only one that could act.
  await narrow.freeze();
  const { metadata } = await app.patch(ROLLOUTS, "shop", { spec: shop("v2").at(-1).spec });
  await (await newApp()).deploy(rollout("v1", { canary: {} }, { replicas: 0 }));
  const ceded = async () => Number(/^sluice_watcher_ceded (\d+)/m.exec(await metricsOf(wide))[1]);
  expect(await ceded()).toBeGreaterThan(0);
  expect((await app.get(ROLLOUTS, "shop")).status.observedGeneration).not.toBe(String(metadata.generation));
  await narrow.thaw();
  await app.reaches(PAUSED);
  const [run] = await app.list(ANALYSIS_RUNS);
  expect(run.metadata.annotations["sluice.dev/runner"]).not.toContain(
    `:${new URL(stack.sluice.services["analysis-runner"].healthUrl).port} `,
  );
  const { id, podHash: b } = await app.pending();

  await narrow.stop();
  expect((await app.get(LEASES, "sluice-scope")).spec.leaseDurationSeconds).toBe(5);
  await app.approve({ id });
  await app.reaches({ phase: "Healthy", stableRS: b });
  expect(await app.history("type=rollout.deleted")).toEqual([]);
});

test.concurrent("a new leader acts on what has changed before it has listed every ReplicaSet", async ({
  app,
  stack,
  expect,
  onTestFinished,
}) => {
  const start = starterOf(stack, onTestFinished);
  using proxy = await startApiProxy(stack.cluster);
  const scope = {
    SLUICE_INSTANCE_ID: app.namespace,
    SLUICE_LEASE_NAMESPACE: app.namespace,
    SLUICE_LEASE_SECONDS: "600",
  };
  const first = await start("watcher", { ...scope, KUBECONFIG: stack.cluster.kubeconfig });
  const metadata = { labels: { [INSTANCE_ID_LABEL]: app.namespace } };
  const canary = (version) => rollout(version, { canary: { steps: [{ setWeight: 50 }, { pause: {} }] } }, { metadata });
  const a = await app.deploy(canary("v1"));
  await first.stop();
  await app.apply(canary("v2"));

  proxy.intercept = ({ url }) => url.pathname === "/apis/apps/v1/replicasets" && { status: 503 };
  const starting = start("watcher", { ...scope, KUBECONFIG: proxy.kubeconfig });
  await app.reaches({ ...pausedAt(1), stableRS: a });
  const { id, podHash: b } = await app.pending({ revision: 2, gate: "step-1" });

  proxy.intercept = () => undefined;
  await starting;
  await app.approve({ id });
  await app.reaches({ phase: "Healthy", stableRS: b });
  expect(await app.history("type=rollout.adopted")).toEqual([]);
});
