type Parts = Record<string, unknown>;

const hasParts = (value: unknown): value is Parts => typeof value === "object" && value !== null;

/**
 * Makes JSON that was just parsed point at the parts of `known` that it equals, and gives it, or `known` if all of it
 * is equal. Revisions of one workload differ in little, so a cache of them shrinks to a fraction.
 */
export function shareParts<T>(fresh: T, known: unknown): T {
  // Also for a string, of which one copy is then left.
  if (fresh === known) return known as T;
  if (!hasParts(fresh) || !hasParts(known) || Array.isArray(fresh) !== Array.isArray(known)) return fresh;
  const parts: Parts = fresh;
  const keys = Object.keys(parts);
  let isEqual = keys.length === Object.keys(known).length;
  for (const key of keys) {
    const other = Object.hasOwn(known, key) ? known[key] : undefined;
    const shared = shareParts(parts[key], other);
    parts[key] = shared;
    isEqual &&= shared === other && Object.hasOwn(known, key);
  }
  return isEqual ? (known as T) : fresh;
}
