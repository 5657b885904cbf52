// Keeps an argument's value a value where it lands in another language: a condition, a query, a JSON body or a URL.
import type { Path } from "../problems.ts";

/** Encodes a value for the place that follows `before`, which is the text up to there without its tags. */
type Quoter = (value: string, before: string) => string;

/** Each matches whatever is closed, so that a quote that is left over is open. */
const CLOSED = {
  expression: /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|(["'`]).*$/gs,
  promQl: /#[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|(["'`]).*$/gs,
  json: /"(?:\\.|[^"\\])*"|(").*$/gs,
};

const inLiterals =
  (closed: RegExp): Quoter =>
  (value, before) => {
    const quote = [...before.matchAll(closed)].at(-1)?.[1];
    if (quote !== '"' && quote !== "'") return value;
    // Argo inserts values as they are, so its users escape them by hand. Those must not be escaped twice.
    const unescaped = value.replace(/\\(?:[\\nrt]|u[\da-fA-F]{4})/g, "").replaceAll(`\\${quote}`, "");
    if (!unescaped.includes(quote) && !/[\\\p{Cc}]/u.test(unescaped)) return value;
    const escaped = JSON.stringify(value).slice(1, -1);
    return quote === '"' ? escaped : escaped.replaceAll('\\"', '"').replaceAll("'", "\\'");
  };

const inJson: Quoter = (value, before) => (/^\s*[[{]/.test(before) ? inLiterals(CLOSED.json)(value, before) : value);

const inUrl: Quoter = (value, before) =>
  before.includes("?") && before.slice(Math.max(before.indexOf("?"), before.lastIndexOf("&"))).includes("=")
    ? encodeURIComponent(value.toWellFormed()).replace(/%25([\da-f]{2})/gi, "%$1")
    : value;

const QUOTERS = new Map<string, Quoter>([
  ["successCondition", inLiterals(CLOSED.expression)],
  ["failureCondition", inLiterals(CLOSED.expression)],
  ["provider.prometheus.rangeQuery.start", inLiterals(CLOSED.expression)],
  ["provider.prometheus.rangeQuery.end", inLiterals(CLOSED.expression)],
  ["provider.prometheus.query", inLiterals(CLOSED.promQl)],
  ["provider.newRelic.query", inLiterals(CLOSED.expression)],
  ["provider.web.jsonPath", inLiterals(CLOSED.expression)],
  ["provider.web.body", inJson],
  ["provider.web.url", inUrl],
]);

export const quoterAt = (path: Path): Quoter | undefined => QUOTERS.get(path.join("."));
