// These stop parts of the shared stack, so they run one at a time and leave it whole.
import { REPLICA_SETS } from "@sluice/resources";
import { eventually, test } from "../support/e2e.ts";
import { gatedShop, runs, service } from "../support/manifests.ts";
import { survivesOverwrites } from "../support/reports.ts";
import { aborted, PAUSED } from "../support/statuses.ts";

const allReady = (stack, expect) =>
  eventually(async () => {
    for (const [name, { healthUrl }] of Object.entries(stack.sluice.services)) {
      expect(await (await fetch(`${healthUrl}/readyz`)).text(), name).toBe("ok\n");
    }
  });

test("gates hold through overwrites made while the watcher is down", async ({ app, stack, expect }) => {
  expect.hasAssertions();
  const { watcher } = stack.sluice.services;
  const shop = (version) => gatedShop(version, { prePromotionAnalysis: runs("true") });
  await survivesOverwrites({ app, expect }, shop, async (overwrite) => {
    await watcher.kill();
    await overwrite().finally(watcher.start);
  });
});

test("an approval and a repair made with NATS frozen survive a SIGKILL of everything", async ({
  app,
  stack,
  expect,
}) => {
  const { nats, postgres, services } = stack.sluice;
  const a = await app.deploy(gatedShop("v1"));
  await app.apply(gatedShop("v2").at(-1));
  const { id, podHash: b } = await app.pending();

  await nats.freeze();
  const answer = await app.decide(id, "approvals");
  // The watcher is killed while it still waits for NATS to take this repair.
  await app.apply(service("shop"));
  await app.selects(a);
  const parts = [nats, postgres, ...Object.values(services)];
  await Promise.all(parts.map((part) => part.kill()));
  const selected = await app.selected();
  await Promise.all(parts.map((part) => part.start()));
  expect([answer.status, selected]).toEqual([200, a]);

  await app.reaches({ phase: "Healthy", stableRS: b });
  await app.hasHistory("rollout.completed", [{}, { data: { podHash: b } }]);
  await app.hasHistory("promotion.granted", [
    { data: { revision: 1 } },
    { actor: "approver-0", data: { promotionId: id } },
  ]);
  await app.hasHistory("drift.repaired", [{ data: { name: "shop", found: "no pod hash" } }]);
});

test.for(["nats", "postgres"])(
  "with %s stopped no gate opens, aborts work, and all resumes",
  async (name, { stack, newApp, expect }) => {
    const automatic = (version) =>
      gatedShop(version, { autoPromotionEnabled: true, prePromotionAnalysis: runs("true") });
    const failing = (version) =>
      gatedShop(version, { autoPromotionEnabled: true, prePromotionAnalysis: runs("false") });
    const [held, failed, stopped] = await Promise.all([newApp(), newApp(), newApp()]);
    const [a] = await Promise.all([
      held.deploy(automatic("v1")),
      failed.deploy(failing("v1")),
      stopped.deploy(gatedShop("v1")),
    ]);

    const server = stack.sluice[name];
    await server.stop();
    try {
      await Promise.all([held.apply(automatic("v2")), failed.apply(failing("v2")), stopped.apply(gatedShop("v2"))]);
      await failed.reaches(aborted("failed"));
      await stopped.reaches(PAUSED);
      await stopped.setStatus({ abort: true });
      await stopped.reaches(aborted());
      await held.reaches({
        phase: "Progressing",
        blueGreen: { prePromotionAnalysisRunStatus: { status: "Successful" } },
      });
      await held.scale(4);
      await held.reaches({ availableReplicas: 4, stableRS: a, blueGreen: { activeSelector: a } });
    } finally {
      await server.start();
    }

    await held.reaches({ phase: "Healthy" });
    expect(await held.selected()).not.toBe(a);
    await allReady(stack, expect);
    await failed.hasHistory("rollout.aborted", [{ data: { cause: "analysis" } }]);
    await stopped.hasHistory("rollout.aborted", [{ data: { cause: "user" } }]);
    await eventually(async () => expect(await stopped.promotions("state=pending")).toEqual([]));
  },
);

test("an abort and a repair made with NATS down reach the history, though the watcher dies first", async ({
  app,
  stack,
  expect,
}) => {
  const { nats, services } = stack.sluice;
  await app.deploy(gatedShop("v1"));
  await app.apply(gatedShop("v2").at(-1));
  await app.pending();

  await nats.stop();
  try {
    await app.setStatus({ abort: true });
    await app.reaches(aborted());
    await app.apply(gatedShop("v3"));
    await app.reaches(PAUSED);
    await eventually(async () => {
      const parked = (await app.list(REPLICA_SETS))
        .map(({ metadata }) => metadata.annotations["sluice.dev/unsent"])
        .join();
      expect(parked).toMatch(/rollout\.aborted.*drift\.repaired.*drift\.repaired/);
    });
    await services.watcher.kill();
  } finally {
    await nats.start();
    await services.watcher.start();
  }

  await allReady(stack, expect);
  await app.hasHistory("rollout.aborted", [{ data: { revision: 2 } }]);
  await app.hasHistory("drift.repaired", [{}, {}]);
  await app.pending({ revision: 3 });
  await eventually(async () => expect(JSON.stringify(await app.list(REPLICA_SETS))).not.toContain("sluice.dev/unsent"));
});

test("a restart of the watcher writes nothing to a settled Rollout, and repeats no history", async ({
  app,
  newApp,
  stack,
  expect,
}) => {
  await app.deploy(gatedShop("v1"));
  await app.apply(gatedShop("v2").at(-1));
  await app.reaches({ ...PAUSED, replicas: 4, updatedReplicas: 1, availableReplicas: 3 });
  await app.hasHistory("promotion.waiting", [{}]);
  const versions = () =>
    app.kubectl(["get", "rollouts,replicasets,services", "-o", "jsonpath={.items[*].metadata.resourceVersion}"]);
  const before = await versions();

  const { watcher } = stack.sluice.services;
  await watcher.stop();
  await watcher.start();
  // A whole release elsewhere gives the first pass its time.
  const later = await newApp();
  await later.deploy(gatedShop("v1"));
  await later.hasHistory("rollout.completed", [{}]);
  expect(await versions()).toEqual(before);
  for (const type of ["rollout.completed", "promotion.granted"]) await app.hasHistory(type, [{}]);
  const facts = (await app.history()).filter(({ type }) => /\.(rollout|drift)\./.test(type));
  expect(new Set(facts.map(({ type, data }) => JSON.stringify([type, data]))).size).toBe(facts.length);
});
