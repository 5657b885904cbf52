import { eventually, test } from "../support/e2e.ts";
import { accountIn, call } from "../support/gate.ts";
import { gatedShop, podTemplate } from "../support/manifests.ts";
import { APPROVERS } from "../support/stack.ts";

test.concurrent("only someone with the right may approve", async ({ app, stack, expect }) => {
  const a = await app.deploy(gatedShop("v1"));
  await app.apply(gatedShop("v2"));
  const { id } = await app.pending();
  await stack.kubectl([
    "create",
    "rolebinding",
    app.namespace,
    "-n",
    "default",
    "--clusterrole=approvers",
    "--user=outsider",
  ]);
  for (const [as, status] of [
    [null, 401],
    ["viewer", 403],
    ["outsider", 403],
  ]) {
    expect(await app.decide(id, "approvals", { as })).toMatchObject({ status, body: { status } });
  }
  expect((await app.decide("0".repeat(32), "approvals")).status).toBe(404);
  expect((await stack.api(`/promotions?namespace=${app.namespace}`, { as: "outsider" })).body.items ?? []).toEqual([]);
  await app.hasHistory("promotion.refused", [{ actor: "viewer" }, { actor: "outsider" }]);
  await app.pending({ id, approvals: [] });
  await app.selects(a);
});

test.concurrent("twenty approvals at once make one decision", async ({ app, expect }) => {
  await app.deploy(gatedShop("v1"));
  await app.apply(gatedShop("v2"));
  const { id, podHash } = await app.pending();
  const answers = await Promise.all(APPROVERS.map((as) => app.decide(id, "approvals", { as })));
  const statuses = answers.map(({ status }) => status);
  expect(statuses).toContain(200);
  expect(statuses.filter((status) => status !== 200 && status !== 409)).toEqual([]);
  await app.reaches({ phase: "Healthy", stableRS: podHash });
  await app.hasHistory("rollout.completed", [{}, {}]);
  await app.hasHistory("promotion.granted", [{ data: { revision: 1 } }, { data: { promotionId: id } }]);
});

test.concurrent("a comment is limited, and stays text in Postgres and in Slack", async ({ app, stack, expect }) => {
  await app.deploy(gatedShop("v1"));
  await app.apply(gatedShop("v2"));
  const { id } = await app.pending();
  expect((await app.decide(id, "approvals", { comment: "x".repeat(2001) })).status).toBe(400);
  expect((await app.decide(id, "approvals", { comment: "x".repeat(70_000) })).status).toBe(413);

  const comment = "<!channel> '); drop table audit.events; --";
  await app.approve({ id }, { comment });
  await app.hasHistory("promotion.approved", [{ data: { comment } }]);
  await eventually(() => expect(app.slackTexts().join()).toContain("approver-0"));
  expect(app.slackTexts().join()).not.toContain("<!channel>");
  const markup = (key, value) => (value?.type === "plain_text" ? undefined : value);
  expect(JSON.stringify(stack.slack.messages, markup)).not.toContain("<!channel>");
});

test.concurrent("rolling a workloadRef back needs the right to patch the workload too", async ({
  app,
  stack,
  expect,
}) => {
  const workloadRef = { apiVersion: "apps/v1", kind: "Deployment", name: "web" };
  const deployment = (version) => ({
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "web" },
    spec: { replicas: 0, selector: { matchLabels: { app: "shop" } }, template: podTemplate(version) },
  });
  const a = await app.deploy([
    deployment("v1"),
    ...gatedShop("v1", {}, { replicas: 1, template: undefined, workloadRef }),
  ]);
  await app.apply(deployment("v2"));
  await app.reaches({ phase: "Paused" });

  const mayPatch = (group, resource) => ({ apiGroups: [group], resources: [resource], verbs: ["patch"] });
  const rollouts = mayPatch("argoproj.io", "rollouts");
  const editor = await accountIn(stack, app, "editor", [rollouts]);
  const owner = await accountIn(stack, app, "owner", [rollouts, mayPatch("apps", "deployments")]);
  const rollBack = ({ token }) =>
    call(stack.sluice.url, `/rollouts/${app.namespace}/shop/rollback`, { token, method: "POST" });
  await eventually(async () =>
    expect((await rollBack(editor)).body.detail).toContain("may not patch the Deployment web"),
  );
  await eventually(async () => expect((await rollBack(owner)).status).toBe(200));
  await app.reaches({ phase: "Healthy", currentPodHash: a });
});
