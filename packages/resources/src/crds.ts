import type { ResourceType } from "@sluice/kube/types";
import { z } from "zod";
import {
  ANALYSIS_RUNS,
  ANALYSIS_TEMPLATES,
  analysisRunSpec,
  analysisRunStatus,
  CLUSTER_ANALYSIS_TEMPLATES,
} from "./analysis/index.ts";
import { analysisTemplateSpec } from "./analysis/spec.ts";
import {
  APP_PROJECTS,
  APPLICATION_SETS,
  APPLICATIONS,
  applicationSetSpec,
  applicationSpec,
  appProjectSpec,
} from "./application/index.ts";
import { ARGO_API } from "./argo.ts";
import { namespaced } from "./builtin.ts";
import { CHANNELS, channelSpec, channelStatus } from "./notification/spec.ts";
import { CLUSTER_POLICIES, clusterPolicySpec, POLICIES, policySpec } from "./policy/spec.ts";
import { ROLLOUTS, rolloutSpec, rolloutStatus } from "./rollout/index.ts";

/** Marks the CRDs that Sluice installed, which are the only ones that it upgrades. */
export const CRD_OWNER_LABEL = "sluice.dev/crd";

type JsonSchema = z.core.JSONSchema.JSONSchema;
const KEEP_UNKNOWN = { "x-kubernetes-preserve-unknown-fields": true };

/**
 * Keeps only the types. Unknown fields are preserved and values are not constrained, so that they reach Sluice,
 * which refuses them by name and with a fix.
 */
function structural(schema: JsonSchema | boolean | undefined): object {
  if (typeof schema !== "object") return KEEP_UNKNOWN;
  const alternatives = schema.anyOf?.map(({ type }) => type).join();
  if (alternatives === "integer,string") return { "x-kubernetes-int-or-string": true };
  if (schema.type === "array") return { type: "array", items: structural([schema.items].flat()[0]) };
  if (schema.type !== "object") return typeof schema.type === "string" ? { type: schema.type } : KEEP_UNKNOWN;
  if (!schema.properties) return { type: "object", additionalProperties: structural(schema.additionalProperties) };
  const properties = Object.entries(schema.properties).map(([name, child]) => [name, structural(child)]);
  return { type: "object", properties: Object.fromEntries(properties), ...KEEP_UNKNOWN };
}

type Definition = {
  shortNames: string[];
  fields: Record<string, z.ZodType>;
  required?: string[];
  subresources?: object;
  columns?: Record<string, [type: string, jsonPath: string]>;
};

function define(
  type: ResourceType<unknown>,
  { shortNames, fields, required = ["spec"], subresources, columns }: Definition,
) {
  const [group, version] = type.apiVersion.split("/");
  const properties = Object.entries(fields).map(([name, schema]) => [
    name,
    structural(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" })),
  ]);
  const allColumns = Object.entries({ ...columns, Age: ["date", ".metadata.creationTimestamp"] });
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${type.plural}.${group}`, labels: { [CRD_OWNER_LABEL]: "true" } },
    spec: {
      group,
      scope: type.namespaced ? "Namespaced" : "Cluster",
      names: { kind: type.kind, plural: type.plural, singular: type.kind.toLowerCase(), shortNames },
      versions: [
        {
          name: version,
          served: true,
          storage: true,
          ...(subresources && { subresources }),
          additionalPrinterColumns: allColumns.map(([name, [type, jsonPath]]) => ({ name, type, jsonPath })),
          schema: {
            openAPIV3Schema: {
              type: "object",
              ...(required.length > 0 && { required }),
              properties: Object.fromEntries(properties),
            },
          },
        },
      ],
    },
  };
}

const POLICY_COLUMNS: Definition["columns"] = { Approvals: ["integer", ".spec.approvals.required"] };

export const customResourceDefinitions = () => [
  define(ROLLOUTS, {
    shortNames: ["ro"],
    fields: { spec: rolloutSpec, status: rolloutStatus },
    subresources: {
      status: {},
      scale: {
        specReplicasPath: ".spec.replicas",
        statusReplicasPath: ".status.HPAReplicas",
        labelSelectorPath: ".status.selector",
      },
    },
    columns: {
      Desired: ["integer", ".spec.replicas"],
      Current: ["integer", ".status.replicas"],
      "Up-to-date": ["integer", ".status.updatedReplicas"],
      Available: ["integer", ".status.availableReplicas"],
      Phase: ["string", ".status.phase"],
    },
  }),
  define(ANALYSIS_TEMPLATES, { shortNames: ["at"], fields: { spec: analysisTemplateSpec } }),
  define(CLUSTER_ANALYSIS_TEMPLATES, { shortNames: ["cat"], fields: { spec: analysisTemplateSpec } }),
  // No status subresource, as in Argo's CRD, so that one runner works under both.
  define(ANALYSIS_RUNS, {
    shortNames: ["ar"],
    fields: { spec: analysisRunSpec, status: analysisRunStatus },
    columns: { Status: ["string", ".status.phase"] },
  }),
  define(POLICIES, { shortNames: ["ppol"], fields: { spec: policySpec }, required: [], columns: POLICY_COLUMNS }),
  define(CLUSTER_POLICIES, {
    shortNames: ["cppol"],
    fields: { spec: clusterPolicySpec },
    required: [],
    columns: POLICY_COLUMNS,
  }),
  define(CHANNELS, {
    shortNames: ["nchan"],
    fields: { spec: channelSpec, status: channelStatus },
    subresources: { status: {} },
    columns: {
      Type: ["string", ".spec.type"],
      Ready: ["string", '.status.conditions[?(@.type=="Ready")].status'],
      Reason: ["string", '.status.conditions[?(@.type=="Ready")].reason'],
    },
  }),
  // No status subresource, as in Argo's CRD: a request for a sync and its outcome change in one write.
  define(APPLICATIONS, {
    shortNames: ["app", "apps"],
    fields: { spec: applicationSpec, operation: z.looseObject({}), status: z.looseObject({}) },
    columns: { "Sync Status": ["string", ".status.sync.status"], "Health Status": ["string", ".status.health.status"] },
  }),
  define(APPLICATION_SETS, {
    shortNames: ["appset", "appsets"],
    fields: { spec: applicationSetSpec, status: z.looseObject({}) },
    subresources: { status: {} },
  }),
  define(APP_PROJECTS, {
    shortNames: ["appproj", "appprojs"],
    fields: { spec: appProjectSpec, status: z.looseObject({}) },
  }),
  // Sluice runs no Experiments, but Argo's kubectl plugin lists them.
  define(namespaced(ARGO_API, "Experiment", "experiments"), {
    shortNames: ["exp"],
    fields: { spec: z.looseObject({}), status: z.looseObject({}) },
  }),
];
