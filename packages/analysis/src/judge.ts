import type { MetricResult, RunMetric } from "@sluice/resources";
import { explainEvidence, explainLimit, times } from "./explain.ts";
import { openMeasurementOf } from "./tally.ts";

const ERROR_RETRY_MS = 10_000;

export type Verdict = {
  phase: "Successful" | "Failed" | "Error" | "Inconclusive";
  /** In Argo's words, for a metric that went past a limit. */
  reason?: string;
  explanation: string;
};
/** `dueAt` is when the next measurement should begin. It is left out while one is open. */
type Judgement = Verdict | { phase: "Running"; dueAt?: number };

function pastLimit(metric: RunMetric, result: MetricResult): Verdict | undefined {
  const { failed = 0, inconclusive = 0, consecutiveError = 0 } = result;
  const { failureLimit, inconclusiveLimit, consecutiveErrorLimit } = metric;
  if (failureLimit >= 0 && failed > failureLimit) {
    return {
      phase: "Failed",
      reason: `failed (${failed}) > failureLimit (${failureLimit})`,
      explanation: explainLimit(result, "Failed", `failed ${times(failed)} (limit ${failureLimit})`),
    };
  }
  if (inconclusive > inconclusiveLimit) {
    const what = `was inconclusive ${times(inconclusive)} (limit ${inconclusiveLimit})`;
    return {
      phase: "Inconclusive",
      reason: `inconclusive (${inconclusive}) > inconclusiveLimit (${inconclusiveLimit})`,
      explanation: explainLimit(result, "Inconclusive", what),
    };
  }
  if (consecutiveError > consecutiveErrorLimit) {
    const what = `could not be measured ${times(consecutiveError)} in a row (limit ${consecutiveErrorLimit})`;
    return {
      phase: "Error",
      reason: `consecutiveErrors (${consecutiveError}) > consecutiveErrorLimit (${consecutiveErrorLimit})`,
      explanation: explainLimit(result, "Error", what),
    };
  }
  return undefined;
}

/** Decides a metric from what has been measured since `startedAtMs`, or says when to measure it again. */
export function judge(metric: RunMetric, result: MetricResult, startedAtMs: number): Judgement {
  if (openMeasurementOf(result)) return { phase: "Running" };
  const verdict = pastLimit(metric, result);
  if (verdict) return verdict;

  const { count = 0, consecutiveSuccess = 0 } = result;
  const streak = metric.consecutiveSuccessLimit;
  if (streak > 0 ? consecutiveSuccess >= streak : count >= metric.count) {
    return { phase: "Successful", explanation: explainEvidence(result) };
  }
  if (count >= metric.count) {
    return {
      phase: metric.failureLimit === -1 ? "Failed" : "Inconclusive",
      reason: `consecutiveSuccess (${consecutiveSuccess}) < consecutiveSuccessLimit (${streak})`,
      explanation: explainLimit(result, "Failed", `never passed ${times(streak)} in a row`),
    };
  }

  const last = result.measurements?.at(-1);
  if (!last?.finishedAt) return { phase: "Running", dueAt: startedAtMs + metric.initialDelayMs };
  const restMs = last.phase === "Error" ? ERROR_RETRY_MS : metric.intervalMs;
  return { phase: "Running", dueAt: Date.parse(last.finishedAt) + restMs };
}
