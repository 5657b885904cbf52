import {
  type Condition,
  ConditionError,
  evaluate,
  formatValue,
  parseCondition,
  testsForNoData,
  type Value,
} from "@sluice/conditions";
import type { Measurement, Metric } from "@sluice/resources";
import { clip, mask } from "./text.ts";

/** What a provider found. */
export type Reading = {
  result: Value;
  /** What to show and to search for missing data, where that is only a part of `result`. */
  data?: Value;
  /** The measurement's `value`, where Argo writes it in a form of its own. */
  text?: string;
  /** For a result that is not empty and yet holds no data. */
  isEmpty?: boolean;
  metadata?: Record<string, string>;
};

const SHOWN_BYTES = 200;

type Conditions = Pick<Metric, "successCondition" | "failureCondition">;
type Grade = Pick<Measurement, "phase" | "value" | "message">;

function isEmpty(value: Value): boolean {
  if (Array.isArray(value)) return value.every((item) => item === null);
  return value === null || value === "" || (typeof value === "object" && Object.keys(value).length === 0);
}

/** JSON has no NaN, so it is only ever in a provider's lists of numbers. */
const hasNaN = (value: Value, depth = 2): boolean =>
  Array.isArray(value) ? depth > 0 && value.some((item) => hasNaN(item, depth - 1)) : Number.isNaN(value);

function compile(field: keyof Conditions, source: string | undefined): Condition | undefined {
  if (!source) return undefined;
  const parsed = parseCondition(source);
  if ("error" in parsed) throw new ConditionError(`${field}, column ${parsed.error.column}: ${parsed.error.message}`);
  return parsed.condition;
}

function holds(condition: Condition, result: Value): boolean {
  const answer = evaluate(condition, { result });
  if (typeof answer !== "boolean") throw new ConditionError("the condition gives a value, not true or false");
  return answer;
}

/**
 * Applies a metric's conditions to what its provider found. No data passes only where a condition tests for it.
 * `shown` has the same conditions without their secrets.
 */
export function grade(
  metric: Metric,
  reading: Reading,
  { shown, secrets }: { shown: Conditions; secrets: string[] },
): Grade {
  const { result, data = result } = reading;
  const value = reading.text ?? formatValue(data);
  // A health check with no condition asks only for a 2xx answer.
  if (metric.provider.web && !metric.successCondition && !metric.failureCondition)
    return { phase: "Successful", value };

  const empty = reading.isEmpty || isEmpty(data);
  const [only, another] = Array.isArray(data) ? data : [];
  const text = typeof only === "number" && another === undefined ? formatValue(only) : value;
  const seen = empty ? "no data" : clip(mask(text, secrets), SHOWN_BYTES);
  const [wanted, unwanted] = [shown.successCondition, shown.failureCondition].map((source) =>
    source?.replace(/\s+/g, " ").trim(),
  );
  const wish = wanted ? `, wanted ${wanted}` : unwanted ? `, with the failure condition ${unwanted}` : "";
  const graded = (phase: Measurement["phase"], message: string): Grade => ({ phase, value, message });

  try {
    const success = compile("successCondition", metric.successCondition);
    const failure = compile("failureCondition", metric.failureCondition);
    if (failure && holds(failure, result))
      return graded("Failed", `${seen}, which meets the failure condition ${unwanted}`);
    if (success && !holds(success, result)) return graded(failure ? "Inconclusive" : "Failed", `${seen}${wish}`);

    const tests = (kind: "empty" | "NaN") => [success, failure].some((each) => each && testsForNoData(each, kind));
    if (empty && !tests("empty"))
      return graded("Error", `no data${wish} (to let it pass, test for it with len or default)`);
    if (hasNaN(data) && !tests("NaN"))
      return graded("Inconclusive", `${seen}${wish} (to let NaN pass, test for it with isNaN)`);
    return { phase: "Successful", value };
  } catch (error) {
    if (!(error instanceof ConditionError)) throw error;
    return graded(
      "Error",
      empty && error.message.startsWith("no data") ? `no data${wish}` : `${seen}${wish}: ${error.message}`,
    );
  }
}
