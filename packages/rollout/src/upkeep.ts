// Writes to the Rollout itself and to the workload that it refers to.
import type { KubeObject } from "@sluice/kube/types";
import { REVISION_ANNOTATION, ROLLOUTS, WORKLOAD_GENERATION_ANNOTATION } from "@sluice/resources";
import { type Action, update, withMetadata } from "./actions.ts";
import { mirroredNumber } from "./lineage.ts";
import { isStable, type Release } from "./release.ts";
import { WORKLOAD_TYPES, type Workload } from "./spec/workload.ts";

/** What Argo's clients read from the Rollout's metadata, and a count for the scale subresource, which fails without one. */
export function mirrorActions({ snapshot, memory, errors }: Release, workload: KubeObject | undefined): Action[] {
  const { rollout } = snapshot;
  // Under an invalid spec an older revision stands in for a deleted one, whose number must not be used again.
  const number = Math.max(memory.revision, errors.length > 0 ? mirroredNumber(rollout) : 0);
  const annotations = {
    [REVISION_ANNOTATION]: String(number),
    ...(workload && { [WORKLOAD_GENERATION_ANNOTATION]: String(workload.metadata.generation ?? 0) }),
  };
  const spec = { ...rollout.spec, replicas: rollout.spec?.replicas ?? 1 };
  return update(ROLLOUTS, rollout, { ...withMetadata(rollout, { annotations }), spec });
}

/** Empties the workload that the Rollout replaces, during the first revision only. */
export function workloadActions(release: Release, workload: Workload | undefined, isHealthy: boolean): Action[] {
  const { spec, memory, current, count } = release;
  const { kind, scaleDown = "never" } = spec.workloadRef ?? {};
  const present = workload?.spec?.replicas;
  if (
    !kind ||
    !workload ||
    present === undefined ||
    scaleDown === "never" ||
    memory.revision !== 1 ||
    !isStable(release)
  )
    return [];
  const remaining = isHealthy ? 0 : scaleDown === "progressively" ? Math.max(0, count - current.available) : present;
  return update(WORKLOAD_TYPES[kind], workload, {
    ...workload,
    spec: { ...workload.spec, replicas: Math.min(present, remaining) },
  });
}
