export { freezeAt, NO_END_MS } from "./freeze.ts";
export * from "./read.ts";
export { CLUSTER_POLICIES, clusterPolicySpec, POLICIES, type Policy, SLUICE_API } from "./spec.ts";
