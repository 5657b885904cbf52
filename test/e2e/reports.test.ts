// What users of Argo Rollouts have reported, and what broken input does.
import { readFileSync } from "node:fs";
import { ROLLOUTS, SERVICES } from "@sluice/resources";
import { eventually, NEEDS_OUTSIDE_FILES, outsideFile, test } from "../support/e2e.ts";
import { gatedShop, rollout, runs, scriptTemplate, service } from "../support/manifests.ts";
import { documentsIn, scenarioFrom, survivesOverwrites } from "../support/reports.ts";
import { aborted, invalid, PAUSED } from "../support/statuses.ts";

test.concurrent("gates hold through forced server-side applies and a replace", async ({ app, expect }) => {
  expect.hasAssertions();
  const scenario = outsideFile("../scenarios/bluegreen-gated.yaml");
  const shop = scenario
    ? scenarioFrom(scenario)
    : (version) => gatedShop(version, { prePromotionAnalysis: runs("true") });
  await survivesOverwrites({ app, expect }, shop);
});

test.concurrent("the manifests of the report on required arguments work as written", async ({ app, expect, skip }) => {
  const report = outsideFile("../seeds/required-analysis-args.txt");
  skip(!report, NEEDS_OUTSIDE_FILES);
  const manifests = /^kind: AnalysisTemplate.*?(?=\nDiagnostics)/ms.exec(readFileSync(report, "utf8"))[0];
  const name = "rollout-bluegreen";
  await app.kubectl(["apply", "-f", "-"], manifests);
  await app.reaches({ phase: "Healthy" }, name);
  await app.apply(documentsIn(manifests.replace("demo:blue", "demo:green")));
  await app.reaches(PAUSED, name);
  const args = [
    { name: "duration", value: "5" },
    { name: "exit-code", value: "0" },
  ];
  expect(await app.runs()).toMatchObject([{ spec: { args }, status: { phase: "Successful" } }]);
});

test.concurrent.for(["AnalysisTemplate", "ClusterAnalysisTemplate"])(
  "a missing argument of a %s is named, and mending either side recovers",
  async (kind, { app, expect }) => {
    const name = `check-${app.namespace}`;
    const template = scriptTemplate({ kind, name });
    const templates = [{ templateName: name, clusterScope: kind !== "AnalysisTemplate" }];
    const shop = (version, args) => gatedShop(version, { prePromotionAnalysis: { templates, args } });
    await app.apply([template, ...shop("v1")]);
    await app.reaches(invalid("prePromotionAnalysis.args: args.script was not resolved"));
    expect(await app.sizes()).toEqual({});
    const a = await app.deploy(shop("v1", [{ name: "script", value: "true" }]));

    await app.apply(shop("v2"));
    await app.reaches(invalid("args.script"));
    await app.selects(a);
    expect(await app.sizes()).toEqual({ [a]: 3 });
    template.spec.args[0].value = "exit 0";
    await app.apply(template);
    await app.reaches(PAUSED);
    expect(await app.runs()).toMatchObject([{ spec: { args: [{ value: "exit 0" }, { value: "sh" }] } }]);
  },
);

test.concurrent("with a broken spec no gate opens, while scaling, repair and abort go on", async ({ app }) => {
  const a = await app.deploy(gatedShop("v1"));
  await app.apply(gatedShop("v2"));
  const { id, podHash: b } = await app.pending();
  const broken = (replicas) =>
    gatedShop("v2", { autoPromotionEnabled: undefined, autoPromotionEnable: false }, { replicas });
  await app.apply(broken(3));
  await app.reaches(invalid('blueGreen.autoPromotionEnable: unknown field. Did you mean "autoPromotionEnabled"'));

  await app.decide(id, "approvals");
  await app.hasHistory("promotion.granted", [{}, {}]);
  await app.apply(broken(4));
  await app.hasSizes({ [a]: 4, [b]: 1 });
  await app.selects(a);

  await app.setStatus({ abort: true });
  await app.hasHistory("rollout.aborted", [{ data: { cause: "user" } }]);
  await app.hasHistory("promotion.unused", [{ data: { promotionId: id } }]);
  await app.apply(gatedShop("v2"));
  await app.reaches({ ...aborted(), stableRS: a });
});

test.concurrent.for([
  [
    "a misspelt pod field",
    gatedShop("v2", {}, { pod: { container: { imagePullPolcy: "Always" } } }),
    "spec.template: .*imagePullPolcy",
  ],
  [
    "a missing Service",
    gatedShop("v2", { previewService: "nowhere" }),
    'previewService: Service "nowhere" not found. Create it',
  ],
  [
    "a negative count",
    gatedShop("v2", { previewReplicaCount: -1 }),
    "previewReplicaCount: -1 is too small. Use 0 or more",
  ],
  [
    "a feature that Sluice lacks",
    rollout("v2", { canary: { steps: [{ experiment: {} }] } }),
    "experiment: Sluice does not support",
  ],
])(
  "%s is named in the status, and the stable revision goes on serving",
  async ([, manifests, cause], { app, expect }) => {
    const a = await app.deploy(gatedShop("v1"));
    await app.apply(manifests);
    await app.reaches({ ...invalid(cause), stableRS: a });
    await eventually(async () => expect([await app.selected(), await app.sizes()]).toEqual([a, { [a]: 3 }]));
    await app.apply(gatedShop("v2"));
    await app.reaches(PAUSED);
  },
);

test.concurrent("a Service that refuses writes is named in the status, and holds up neither an abort nor scaling", async ({
  app,
  stack,
  expect,
}) => {
  const a = await app.deploy(gatedShop("v1"));
  await app.apply(gatedShop("v2"));
  const { currentPodHash: b } = await app.reaches(PAUSED);
  const [apiVersion, metadata] = ["admissionregistration.k8s.io/v1", { name: app.namespace }];
  const resourceRules = [{ apiGroups: [""], apiVersions: ["v1"], operations: ["UPDATE"], resources: ["services"] }];
  const validations = [{ expression: "!('rollouts-pod-template-hash' in object.spec.selector)", message: "hands off" }];
  const matchResources = { namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": app.namespace } } };
  const ban = [
    {
      apiVersion,
      kind: "ValidatingAdmissionPolicy",
      metadata,
      spec: { matchConstraints: { resourceRules }, validations },
    },
    {
      apiVersion,
      kind: "ValidatingAdmissionPolicyBinding",
      metadata,
      spec: { policyName: app.namespace, validationActions: ["Deny"], matchResources },
    },
  ];
  await stack.kubectl(["create", "-f", "-"], ban);
  await eventually(() =>
    expect(app.patch(SERVICES, "shop", { metadata: { labels: { probe: "1" } } }, { dryRun: true })).rejects.toThrow(
      "hands off",
    ),
  );

  await app.apply(service("shop-preview"));
  await app.setStatus({ abort: true });
  await app.scale(4);
  await app.reaches(aborted("could not patch Service shop-preview.*hands off"));
  await app.hasSizes({ [a]: 4, [b]: 1 });
  await stack.kubectl(["delete", "-f", "-"], ban);
  await app.selects(b, "shop-preview");
});

test.concurrent("no status pairs a new generation with Healthy before the promotion", async ({ app, expect }) => {
  const versions = await app.record(ROLLOUTS);
  const a = await app.deploy(gatedShop("v1"));
  await app.apply(gatedShop("v2"));
  await app.reaches(PAUSED);
  await eventually(() => expect(versions.at(-1).status).toMatchObject(PAUSED));
  const statuses = versions.map(({ status }) => status).filter((status) => status?.phase === "Healthy");
  expect(statuses.length).toBeGreaterThan(0);
  for (const status of statuses)
    expect(status).toMatchObject({ observedGeneration: "1", availableReplicas: 3, stableRS: a });
});

test.concurrent("a revision that never gets ready is aborted at its deadline, once", async ({ app, expect }) => {
  const pod = { container: { readinessProbe: { tcpSocket: { port: 80 }, initialDelaySeconds: 600 } } };
  await app.deploy(gatedShop("v1"));
  await app.apply(gatedShop("v2", {}, { pod, progressDeadlineSeconds: 2, progressDeadlineAbort: true }));
  await app.reaches(aborted("progressDeadlineSeconds"));
  await app.hasHistory("rollout.aborted", [{ data: { cause: "deadline" } }]);
  await eventually(() => expect(app.slackTexts().filter((text) => /aborted/i.test(text))).toHaveLength(1));
});
