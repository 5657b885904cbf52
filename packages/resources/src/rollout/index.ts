export { type RolloutAnalysis } from "./analysis.ts";
export { type BlueGreen } from "./blue-green.ts";
export { type Canary, type HeaderRoute, type MirrorRoute, type Step, type StringMatch } from "./canary.ts";
export * from "./canary-rules.ts";
export { type AntiAffinity } from "./placement.ts";
export * from "./spec.ts";
export * from "./status.ts";
export * from "./traffic-routing.ts";
