import { installCrds } from "@sluice/cli";
import { CHANNELS, SLUICE_API } from "@sluice/resources";
import { chartAccounts } from "../../support/chart.ts";
import { eventually } from "../../support/e2e.ts";
import { startGate } from "../../support/gate.ts";
import { gatedShop } from "../../support/manifests.ts";
import { startService } from "../../support/service.ts";
import { folder, postsIn, slack, slackSettings, test, told } from "./stack.ts";

test("two gates and two notifiers, with rights in one namespace and no channel CRD at first, keep one message", async ({
  app,
  stack,
  expect,
}) => {
  const values = { namespaces: [app.namespace] };
  const [accounts] = await Promise.all([
    chartAccounts(stack, folder, { namespace: "replicas", values }),
    stack.sluice.services.notifier.stop(),
    stack.kubectl(["delete", "crd", "notificationchannels.sluice.dev"]),
  ]);
  const env = {
    ...slackSettings,
    ...accounts.notifier,
    SLUICE_NAMESPACES: app.namespace,
    SLUICE_PUBLIC_URL: "https://sluice.example.com",
  };
  const started = await Promise.all([startService(stack, "notifier", env), startGate(stack, slackSettings)]);
  await using _first = started[0];
  await using replica = started[1];

  const annotations = { "notifications.argoproj.io/subscribe.on-rollout-completed.slack": "replicas" };
  const shop = (version) => gatedShop(version, {}, { replicas: 1, metadata: { annotations } });
  const texts = () => postsIn("replicas").map(({ message }) => message.text);
  await app.deploy(shop("v1"));
  await eventually(() => expect(texts()).toEqual([expect.stringContaining("completed update to revision 1")]));

  await installCrds(stack.client);
  const object = (kind, spec) => ({ apiVersion: SLUICE_API, kind, metadata: { name: "two" }, spec });
  await app.apply([
    object("NotificationChannel", { type: "slack", slackChannel: "replicas", events: ["promotion.waiting"] }),
    object("PromotionPolicy", { approvals: { required: 2 } }),
  ]);
  await eventually(async () => expect((await app.get(CHANNELS, "two")).status.conditions[0].status).toBe("True"));
  // Only now, since each replica finds a new CRD in its own time, and the status speaks for one.
  await using _second = await startService(stack, "notifier", env);
  await app.apply(shop("v2"));
  const { id } = await app.pending({ revision: 2, policies: [{}] });
  await eventually(() => expect(texts()).toHaveLength(2));
  const [, post] = postsIn("replicas");
  expect(JSON.stringify(post.message)).toContain(`<https://sluice.example.com/promotions/${id}|`);

  await eventually(() => expect(slack.connections()).toBe(2));
  const click = slack.click(post, "Approve", { user: "U0" });
  expect(await told(click, slack.sendOnSocket)).toContain("1 more approval");
  const callback = (url) => (each) => slack.sendCallback(`${url}/api/v1/slack/interactions`, each);
  expect([await callback(stack.sluice.url)(click), await callback(replica.url)(click)]).toEqual([401, 401]);
  expect(await told(slack.click(post, "Approve", { user: "U1" }), callback(stack.sluice.url))).toContain("granted");
  await eventually(() =>
    expect(texts()).toEqual([
      expect.stringContaining("revision 1"),
      expect.stringContaining("was granted. Approved by approver-0, approver-1."),
      expect.stringContaining("completed update to revision 2"),
    ]),
  );
});
