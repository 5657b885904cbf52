// The numbers that a condition compares the measured value with, so that a chart can draw them.
import { parseCondition } from "./condition.ts";
import { childrenOf, type Node, type Ordering, ungrouped } from "./syntax/tree.ts";

type Comparison = Ordering | "==" | "!=";
type Threshold = { operator: Comparison; value: number };

const MIRRORED = { "<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!=" } as const;
const CONVERSIONS = ["asFloat", "asInt", "float", "int", "default"];
const QUANTIFIERS = ["all", "any"];

const isComparison = (operator: string): operator is Comparison => Object.hasOwn(MIRRORED, operator);

function numberIn(given: Node): number | undefined {
  const node = ungrouped(given);
  if (node.kind === "unary" && node.operator === "-") {
    const value = numberIn(node.operand);
    return value === undefined ? undefined : -value;
  }
  const isNumber = node.kind === "literal" && ["number", "bigint"].includes(typeof node.value);
  return isNumber ? Number(node.value) : undefined;
}

/** The result or one of its items. Anything computed from it is on another scale than the chart. */
function isMeasured(given: Node | undefined): boolean {
  const node = given && ungrouped(given);
  if (node?.kind === "variable") return node.name === "result" || node.name === "#";
  if (node?.kind === "call") return CONVERSIONS.includes(node.name) && isMeasured(node.args[0]);
  if (node?.kind !== "path" || node.steps.length !== 1) return false;
  return (
    isMeasured(node.base) && node.steps.every((step) => step.kind === "member" && numberIn(step.key) !== undefined)
  );
}

function compared(left: Node, operator: Comparison, right: Node): Threshold[] {
  const [before, after] = [numberIn(left), numberIn(right)];
  if (after !== undefined && isMeasured(left)) return [{ operator, value: after }];
  return before !== undefined && isMeasured(right) ? [{ operator: MIRRORED[operator], value: before }] : [];
}

function thresholdsIn(given: Node): Threshold[] {
  const node = ungrouped(given);
  if (node.kind === "between") {
    const operands = childrenOf(node);
    return node.rest.flatMap(({ operator, operand }, index) =>
      compared(operands[index] ?? node.first, operator, operand),
    );
  }
  if (node.kind === "call") {
    return QUANTIFIERS.includes(node.name) && isMeasured(node.args[0]) ? node.args.flatMap(thresholdsIn) : [];
  }
  if (node.kind !== "binary") return [];
  if (isComparison(node.operator)) return compared(node.left, node.operator, node.right);
  return node.operator === "and" || node.operator === "or" ? childrenOf(node).flatMap(thresholdsIn) : [];
}

/** Gives none for a condition that is invalid, or that no level line would tell truly. */
export function thresholdsOf(source: string): Threshold[] {
  const parsed = parseCondition(source);
  return "condition" in parsed ? thresholdsIn(parsed.condition.tree) : [];
}
