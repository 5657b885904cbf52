// Scenarios that run twice: under Sluice's CRDs, and under Argo's.
import { readFileSync } from "node:fs";
import { POD_HASH_LABEL, REPLICA_SETS, SERVICES } from "@sluice/resources";
import { parseAllDocuments } from "yaml";
import { eventually } from "./app.ts";
import { PAUSED } from "./statuses.ts";

export const documentsIn = (text) => parseAllDocuments(text).map((document) => document.toJS());

export const scenarioFrom = (file) => (version) =>
  documentsIn(readFileSync(file, "utf8").replace("shop:v1", `shop:${version}`));

const FORCE_APPLY = ["apply", "--server-side", "--force-conflicts", "--field-manager=argocd-controller", "-f", "-"];
const versionOf = ({ metadata }) => Number(metadata.resourceVersion);

/** Overwrites the whole application in every way that GitOps tools do, and checks that its gate holds. */
export async function survivesOverwrites({ app, expect }, shop, whileDown = (overwrite) => overwrite()) {
  await app.kubectl(FORCE_APPLY, shop("v1"));
  const { currentPodHash: a } = await app.reaches({ phase: "Healthy" });
  const [services, replicaSets] = await Promise.all([app.record(SERVICES), app.record(REPLICA_SETS)]);
  const active = () => services.filter(({ metadata }) => metadata.name === "shop");
  const hashOf = ({ spec }) => spec.selector[POD_HASH_LABEL];

  let b;
  for (const [round, command] of [FORCE_APPLY, FORCE_APPLY, ["replace", "-f", "-"]].entries()) {
    const seen = active().length;
    await whileDown(() => app.kubectl(command, shop("v2")));
    await eventually(() => expect(active().slice(seen).map(hashOf)).toEqual([undefined, a]));
    ({ currentPodHash: b } = await app.reaches(PAUSED));
    await app.selects(b, "shop-preview");
    expect(await app.runs()).toMatchObject([{ status: { phase: "Successful" } }]);
    expect(await app.pods(b)).toHaveLength(1);
    await app.pending({ podHash: b, attempt: 1, approvals: [] });
    await eventually(async () => {
      const repairs = await app.history("type=drift.repaired");
      expect(repairs.filter(({ data }) => data.name === "shop")).toHaveLength(round + 1);
    });
  }

  expect(active().map(hashOf)).not.toContain(b);
  const firstRepair = active()[2];
  const firstPod = replicaSets.find(({ metadata, spec }) => metadata.labels[POD_HASH_LABEL] === b && spec.replicas > 0);
  expect(versionOf(firstRepair)).toBeLessThan(versionOf(firstPod));

  await app.approve();
  await app.reaches({ phase: "Healthy", stableRS: b });
  expect(await app.selected()).toBe(b);
}
