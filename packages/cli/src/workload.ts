// Where a Rollout's pod template is: in the Rollout, or in the object that its `workloadRef` names.
import type { KubeObject, ResourceType } from "@sluice/kube/types";
import { ROLLOUTS, type Rollout } from "@sluice/resources";
import { WORKLOAD_TYPES } from "@sluice/rollout";
import { z } from "zod";

type TemplateHome = { type: ResourceType; name: string; path: string[] };

const reference = z.object({ kind: z.enum(["Deployment", "ReplicaSet", "PodTemplate"]), name: z.string() });

export function templateHomeOf({ metadata, spec }: Rollout): TemplateHome {
  const { data } = reference.safeParse(spec?.workloadRef);
  if (!data) return { type: ROLLOUTS, name: metadata.name, path: ["spec", "template"] };
  const path = data.kind === "PodTemplate" ? ["template"] : ["spec", "template"];
  return { type: WORKLOAD_TYPES[data.kind], name: data.name, path };
}

export const templateIn = (object: KubeObject | undefined, { path }: TemplateHome): unknown =>
  path.reduce<unknown>((parent, key) => Reflect.get(Object(parent), key), object);

const containers = z.array(z.object({ name: z.string(), image: z.string().optional() })).catch([]);
const lists = z.object({ spec: z.object({ containers, initContainers: containers }) });

/** The template may well be invalid. */
export const containersIn = (template: unknown) =>
  Object.entries(lists.safeParse(template).data?.spec ?? {}).flatMap(([list, members]) =>
    members.map((container, index) => ({ ...container, path: ["spec", list, String(index)] })),
  );
