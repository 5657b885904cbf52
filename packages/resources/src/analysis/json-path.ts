import { compile, type JSONValue } from "json-p3";

const MAX_LENGTH = 1_000;
/** Each `..` multiplies the work that one answer can cause. */
const MAX_DESCENTS = 2;

const FIELD = /(?<dots>\.\.?)(?<field>(?:\\.|[^\s.,[\]{}()$@=!<>*'"\\])+)/;
const AS_IT_IS =
  /(?<same>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|-?\d+(?:\.\d+)?|true|false|\.\.\*?|\.\*|[[\]()?@:,*=!<>\s])/;
const IDLE_DOT = /\.(?=\[|$)/;
const TOKEN = new RegExp([FIELD, AS_IT_IS, IDLE_DOT].map(({ source }) => source).join("|"), "y");

/** Gives the first match in a document, or nothing. */
type JsonPath = (document: unknown) => unknown;

/** Reads Kubernetes' dialect, such as `{$.items[0].app\.name}`, by rewriting it as RFC 9535. */
export function parseJsonPath(source: string): { path: JsonPath } | { error: string } {
  if (source.length > MAX_LENGTH) return { error: `is too long. The limit is ${MAX_LENGTH}.` };
  const [, opening = "", body] = /^(\s*\{\s*[$@]?)(.*)\}\s*$/s.exec(source) ?? [];
  if (body === undefined) return { error: "must be one expression in braces, such as {$.data.ok}." };
  const inner = body.trimEnd();
  let query = "$";
  let descents = 0;
  for (let at = 0; at < inner.length; at = TOKEN.lastIndex) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(inner);
    if (!token) {
      const column = opening.length + at + 1;
      return { error: `unexpected ${JSON.stringify(inner[at])} at column ${column}. Write it like {$.items[0].ok}.` };
    }
    const { dots, field, same = "" } = token.groups ?? {};
    if (token[0].startsWith("..")) descents++;
    query += field ? `${dots === ".." ? dots : ""}[${JSON.stringify(field.replace(/\\(.)/g, "$1"))}]` : same;
  }
  if (descents > MAX_DESCENTS) return { error: `has ".." ${descents} times. Use it ${MAX_DESCENTS} times at most.` };
  try {
    const compiled = compile(query);
    return { path: (document) => compiled.match(document as JSONValue)?.value };
  } catch {
    return { error: "has a malformed index, slice or filter. Write them like [0], [1:3] or [?(@.name=='a')]." };
  }
}
