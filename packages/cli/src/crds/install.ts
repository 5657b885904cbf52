import { setTimeout as delay } from "node:timers/promises";
import { hasStatus, type KubeClient, type KubeObject } from "@sluice/kube";
import { CRD_OWNER_LABEL, customResourceDefinitions, sameJson } from "@sluice/resources";
import { UserError } from "@sluice/service";
import { z } from "zod";
import { CRD_FOLDER } from "./files.ts";

const PATH = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
/** The same whichever client is passed in, since it is how Sluice knows its own writes later. */
const query = { fieldManager: "sluice-crds" };
const OWN_WRITER = /^sluice-crds$/;
/** The chart's CRDs are Sluice's too, but Helm's to upgrade. */
const OWN_WRITER_OR_HELM = /^sluice-crds$|helm/;
const ESTABLISHED_WITHIN_MS = 30_000;

type Definition = ReturnType<typeof customResourceDefinitions>[number];
type Installed = KubeObject & Pick<Definition, "spec">;

const coversSchema = z.object({ "f:spec": z.object({ "f:versions": z.object({}) }) });

/** `kubectl apply` of Argo's CRDs leaves our label on them, so who wrote the schema counts too. */
const isOurs = ({ metadata: { labels, managedFields = [] } }: KubeObject, writer = OWN_WRITER): boolean =>
  labels?.[CRD_OWNER_LABEL] !== undefined &&
  managedFields.every(
    ({ manager = "", fieldsV1 }) => writer.test(manager) || !coversSchema.safeParse(fieldsV1).success,
  );

/** The API server drops an empty `properties`. */
const asStored = (versions: unknown): unknown =>
  JSON.parse(
    JSON.stringify(versions, (key, value) => (key === "properties" && sameJson(value, {}) ? undefined : value)),
  );

/** Asks discovery, which any user may read and which lists a kind only once it is established. */
async function isServed(client: KubeClient, { spec }: Definition): Promise<boolean> {
  try {
    const path = `/apis/${spec.group}/${spec.versions[0]?.name}`;
    const { resources } = await client.request<{ resources: { name: string }[] }>("GET", path);
    return resources.some(({ name }) => name === spec.names.plural);
  } catch (error) {
    if (hasStatus(error, 404)) return false;
    throw error;
  }
}

async function create(client: KubeClient, definition: Definition): Promise<void> {
  try {
    await client.request("POST", PATH, { body: definition, query });
  } catch (error) {
    if (hasStatus(error, 409)) return;
    if (!hasStatus(error, 403)) throw error;
    throw new UserError(
      `The cluster lacks the CRD ${definition.metadata.name} and this user may not create it: have an administrator run "kubectl create -f ${CRD_FOLDER}".`,
    );
  }
}

async function upgrade(client: KubeClient, definition: Definition, warn: (sentence: string) => void): Promise<void> {
  const { metadata, spec } = definition;
  const path = `${PATH}/${metadata.name}`;
  let installed: Installed | undefined;
  try {
    installed = await client.request<Installed>("GET", path);
    if (!isOurs(installed) || sameJson(installed.spec.versions, asStored(spec.versions))) return;
    const body = { metadata: { resourceVersion: installed.metadata.resourceVersion }, spec };
    await client.request("PATCH", path, { body, query, contentType: "application/merge-patch+json" });
  } catch (error) {
    if (hasStatus(error, 409)) return upgrade(client, definition, warn);
    if (!hasStatus(error, 403)) throw error;
    if (installed) warn(`The CRD ${metadata.name} is from another release, and this user may not upgrade it.`);
  }
}

async function untilServed(client: KubeClient, definition: Definition): Promise<void> {
  const deadline = performance.now() + ESTABLISHED_WITHIN_MS;
  while (!(await isServed(client, definition))) {
    if (performance.now() > deadline) {
      const { name } = definition.metadata;
      throw new UserError(`The CRD ${name} is not being served: "kubectl describe crd ${name}" says why.`);
    }
    await delay(50);
  }
}

/** Installs the CRDs that are absent and upgrades Sluice's own. Resolves when the cluster serves them all. */
export async function installCrds(client: KubeClient, warn: (sentence: string) => void = () => {}): Promise<void> {
  async function install(definition: Definition): Promise<void> {
    if (await isServed(client, definition)) return upgrade(client, definition, warn);
    await create(client, definition);
    await untilServed(client, definition);
  }
  await Promise.all(customResourceDefinitions().map(install));
}

export type CrdOwner = "sluice" | "other" | "absent" | "unknown";

/** Who installed each of the CRDs that Sluice needs. */
export function crdOwners(client: KubeClient): Promise<{ name: string; owner: CrdOwner }[]> {
  async function ownerOf(definition: Definition): Promise<CrdOwner> {
    if (!(await isServed(client, definition))) return "absent";
    try {
      const installed = await client.request<KubeObject>("GET", `${PATH}/${definition.metadata.name}`);
      return isOurs(installed, OWN_WRITER_OR_HELM) ? "sluice" : "other";
    } catch (error) {
      if (hasStatus(error, 403)) return "unknown";
      throw error;
    }
  }
  return Promise.all(
    customResourceDefinitions().map(async (each) => ({ name: each.metadata.name, owner: await ownerOf(each) })),
  );
}
