import { type RolloutStatus, sameJson } from "@sluice/resources";

const withoutProgress = (status: RolloutStatus): RolloutStatus => ({
  ...status,
  replicas: undefined,
  updatedReplicas: undefined,
  readyReplicas: undefined,
  availableReplicas: undefined,
  HPAReplicas: undefined,
  conditions: undefined,
  message: undefined,
});

/** Whether a release under way is where its status shows it, with no request or run changed, and only pods have moved. */
export const differsOnlyInProgress = (shown: RolloutStatus, next: RolloutStatus): boolean =>
  next.phase === "Progressing" && sameJson(withoutProgress(shown), withoutProgress(next));
