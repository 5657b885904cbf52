// Postgres refuses some values that JSON can carry. Whatever comes from outside goes through one of these.
import { hash } from "node:crypto";

/** The longest Kubernetes name. Three such keys still fit in one index entry. */
const MAX_KEY_LENGTH = 253;
const EARLIEST_MS = Date.parse("1000-01-01T00:00:00Z");
const LATEST_MS = Date.parse("9999-12-31T23:59:59.999Z");

const storableText = (text: string): string => text.toWellFormed().replaceAll("\0", "\uFFFD");

/** JSON.stringify escapes these characters so, and writes a whole pair of surrogates as it is. */
const UNSTORABLE = /\\u(0000|d[89a-f])/;

/** A JSON value with U+FFFD in place of each NUL and lone surrogate. */
export const storable = <T>(value: T): T => (UNSTORABLE.test(JSON.stringify([value])) ? mended(value) : value);

function mended<T>(value: T): T {
  if (typeof value === "string") return storableText(value) as T;
  if (Array.isArray(value)) return value.map(mended) as T;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [storableText(key), mended(field)])) as T;
}

/** Text for an indexed column, or to look it up by. Ordinary text is unchanged, and different texts stay different. */
export function storableKey(text: string): string {
  if (text.length <= MAX_KEY_LENGTH && storableText(text) === text) return text;
  return `${storableText(text.slice(0, 180))}~${hash("sha256", JSON.stringify(text))}`;
}

export const storableTime = (ms: number): Date => new Date(Math.min(Math.max(ms, EARLIEST_MS), LATEST_MS));
