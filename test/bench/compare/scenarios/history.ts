// A fleet with ten revisions of each Rollout, without the cost of ten releases of each.
import { createHash } from "node:crypto";
import { POD_HASH_LABEL, REPLICA_SETS } from "@sluice/resources";
import { appsOf, imageOf, prepareFor, SHAPES } from "../fleet.ts";
import { inLanes } from "../lanes.ts";
import { SEEDED_LABEL } from "../watch.ts";
import { deploy, LONG_QUIET_SECONDS, untilQuiet, untilReleased } from "./steps.ts";

export const REVISIONS = 10;
const WITHOUT_PODS = { ...SHAPES["blue-green"], replicas: 0 };
const DIGESTS_AND_UIDS = /\b[0-9a-f]{8}-(?:[0-9a-f]{4}-){3}[0-9a-f]{12}\b|\b[0-9a-f]{16,64}\b/g;

/** Its like for another Rollout. Hashes, digests and UIDs differ too, so that no cache can share more than in real life. */
export function copyFor({ metadata, spec }, { name, namespace, uid }) {
  const [owner] = metadata.ownerReferences;
  function scramble(text) {
    const digits = createHash("sha256").update(`${name}${text}`).digest("hex").split("");
    return text.replace(/[^-]/g, () => digits.pop());
  }
  const { labels, annotations, ownerReferences } = metadata;
  const original = {
    metadata: { name: metadata.name, labels: { ...labels, [SEEDED_LABEL]: "true" }, annotations, ownerReferences },
    spec,
  };
  const copy = JSON.parse(
    JSON.stringify(original)
      .replace(DIGESTS_AND_UIDS, (text) => (text === owner.uid ? uid : scramble(text)))
      .replaceAll(labels[POD_HASH_LABEL], scramble(labels[POD_HASH_LABEL]))
      .replaceAll(owner.name, name)
      .replaceAll(metadata.namespace, namespace),
  );
  return { ...copy, metadata: { ...copy.metadata, namespace } };
}

/** The old ReplicaSets that this controller leaves behind after real releases, with all that it notes on them. */
async function realHistory(run) {
  const [app] = appsOf("specimen", 1, WITHOUT_PODS);
  await deploy(run, [app]);
  for (let version = 2; version <= REVISIONS; version++) {
    await run.contender.update(app, version);
    await untilReleased(run, app, version);
  }
  await untilQuiet(run);
  const all = await run.client.list(REPLICA_SETS, { namespace: app.namespace });
  const withImage = (image) => all.find(({ spec }) => spec.template.spec.containers[0].image === image);
  return Array.from({ length: REVISIONS - 1 }, (_, index) => withImage(imageOf(app, index + 1)));
}

/** Each Rollout gets copies of that history. The controller then makes its tenth revision, and settles it. */
export async function fleetWithHistory(run, count) {
  const { client, contender } = run;
  const history = await realHistory(run);
  const apps = appsOf("app", count, WITHOUT_PODS);
  await contender.stop();
  await prepareFor(client, apps);
  await inLanes(apps, async (app) => {
    const { metadata } = await contender.create(app, REVISIONS);
    for (const old of history) await client.create(REPLICA_SETS, copyFor(old, metadata));
  });
  await contender.start();
  await contender.beginSetup?.();
  await Promise.all(apps.map((app) => untilReleased(run, app, REVISIONS)));
  await untilQuiet(run, LONG_QUIET_SECONDS);

  const { metadata } = await client.request("GET", "/apis/apps/v1/replicasets", { query: { limit: 1 } });
  const found = 1 + metadata.remainingItemCount;
  const expected = (count + 1) * REVISIONS;
  if (found !== expected) throw new Error(`The fleet has ${found} ReplicaSets, not ${expected}.`);
  return apps;
}
