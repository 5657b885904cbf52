import { z } from "zod";
import { nonEmpty, stringMap } from "./fields.ts";
import { type Problem, parseWith, problem } from "./problems.ts";

const requirement = z.strictObject({
  key: nonEmpty,
  operator: z.enum(["In", "NotIn", "Exists", "DoesNotExist"]),
  values: z.array(z.string()).optional(),
});

export const labelSelector = z.strictObject({
  matchLabels: stringMap.optional(),
  matchExpressions: z.array(requirement).optional(),
});
export type LabelSelector = z.output<typeof labelSelector>;

/** `In` with no values would select nothing, and the policy would hold nothing without saying so. */
export const checkSelector = (field: string, selector: LabelSelector | undefined): Problem[] =>
  (selector?.matchExpressions ?? []).flatMap(({ operator, values = [] }, index) => {
    const path = [field, "matchExpressions", index, "values"];
    const needsValues = operator === "In" || operator === "NotIn";
    if (needsValues === values.length > 0) return [];
    return needsValues
      ? problem("required", path, `is required with ${operator}. Add a value.`)
      : problem("invalid", path, `has no meaning with ${operator}. Remove it.`);
  });

/** Gives nothing for a selector with any fault. A policy then selects everything, so that it holds and says why. */
export function soundSelector(written: unknown): LabelSelector | undefined {
  const { value } = parseWith(labelSelector, written);
  return checkSelector("selector", value).length === 0 ? value : undefined;
}

export function selects(
  { matchLabels, matchExpressions }: LabelSelector,
  labels: Record<string, string> = {},
): boolean {
  const holds = ({ key, operator, values = [] }: z.output<typeof requirement>) => {
    const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
    const listed = value !== undefined && values.includes(value);
    return { In: listed, NotIn: !listed, Exists: value !== undefined, DoesNotExist: value === undefined }[operator];
  };
  return (
    Object.entries(matchLabels ?? {}).every(([key, value]) => labels[key] === value) &&
    (matchExpressions ?? []).every(holds)
  );
}

/** The form that `kubectl -l` and the scale subresource use. */
export function formatSelector({ matchLabels = {}, matchExpressions = [] }: LabelSelector): string {
  const format = ({ key, operator, values = [] }: z.output<typeof requirement>) => {
    const set = `(${values.toSorted().join(",")})`;
    return { In: `${key} in ${set}`, NotIn: `${key} notin ${set}`, Exists: key, DoesNotExist: `!${key}` }[operator];
  };
  const terms = [
    ...Object.entries(matchLabels).map(([key, value]) => ({ key, text: `${key}=${value}` })),
    ...matchExpressions.map((expression) => ({ key: expression.key, text: format(expression) })),
  ];
  return terms
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ text }) => text)
    .join(",");
}
