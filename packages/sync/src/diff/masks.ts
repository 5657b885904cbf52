// `ignoreDifferences`: which fields of an object are left out of a comparison.
import { type DifferenceMask, isMap, type JqStep, type Path, parseJqPath, sameJson } from "@sluice/resources";
import { at, listAt, withValue } from "../json.ts";
import type { Live } from "../objects.ts";

function follow(root: unknown, steps: JqStep[], from: Path): Path[] {
  return steps.reduce<Path[]>(
    (paths, step) =>
      paths.flatMap((path) => {
        const value = at(root, ...path);
        if (step.kind === "key") return [[...path, step.key]];
        if (step.kind === "each") {
          return (isMap(value) ? Object.keys(value) : [...listAt(value).keys()]).map((key) => [...path, key]);
        }
        const holds = (found: unknown) => {
          if (step.test === "==" || step.test === "!=") return sameJson(found, step.value) === (step.test === "==");
          const method = step.test === "startswith" ? "startsWith" : "endsWith";
          return typeof found === "string" && found[method](String(step.value));
        };
        return follow(root, step.path, path).some((each) => holds(at(root, ...each))) ? [path] : [];
      }),
    [from],
  );
}

function pointerPath(root: unknown, pointer: string): Path {
  const path: Path = [];
  for (const part of pointer.split("/").slice(1)) {
    const key = part.replaceAll("~1", "/").replaceAll("~0", "~");
    path.push(Array.isArray(at(root, ...path)) && /^\d+$/.test(key) ? Number(key) : key);
  }
  return path;
}

/** The leaves of a `managedFields` entry. */
function ownedPaths(root: unknown, fields: unknown, path: Path): Path[] {
  const children = Object.entries(isMap(fields) ? fields : {}).filter(([key]) => key !== ".");
  if (children.length === 0) return path.length > 0 ? [path] : [];
  return children.flatMap(([key, child]) => {
    if (key.startsWith("f:")) return ownedPaths(root, child, [...path, key.slice(2)]);
    const wanted: unknown = JSON.parse(key.slice(2));
    const isIt = (item: unknown) =>
      isMap(wanted)
        ? Object.entries(wanted).every(([name, value]) => (at(item, name) ?? value) === value)
        : item === wanted;
    const index = listAt(root, ...path).findIndex(isIt);
    return index < 0 ? [] : ownedPaths(root, child, [...path, index]);
  });
}

/** `live` says which fields each manager owns. */
function maskedPaths(root: unknown, masks: DifferenceMask[], live?: Pick<Live, "metadata">): Path[] {
  return masks.flatMap(({ jsonPointers = [], jqPathExpressions = [], managedFieldsManagers = [] }) => [
    ...jsonPointers.map((pointer) => pointerPath(root, pointer)),
    ...jqPathExpressions.flatMap((expression) => follow(root, parseJqPath(expression) ?? [], [])),
    ...(live?.metadata.managedFields ?? [])
      .filter(({ manager = "", subresource }) => managedFieldsManagers.includes(manager) && subresource !== "status")
      .flatMap(({ fieldsV1 }) => ownedPaths(root, fieldsV1, [])),
  ]);
}

const lastIndexOf = (path: Path): number => Number(path.findLast((part) => typeof part === "number") ?? 0);

export function withoutMasked<T>(root: T, masks: DifferenceMask[], live?: Pick<Live, "metadata">): T {
  const paths = new Map(maskedPaths(root, masks, live).map((path) => [JSON.stringify(path), path]));
  // Deepest and last first, so that removing a list item does not move another that is to go.
  return [...paths.values()]
    .sort((a, b) => b.length - a.length || lastIndexOf(b) - lastIndexOf(a))
    .reduce((result, path) => withValue(result, path, undefined), root);
}

/** `desired` with the live value in each masked field. */
export function withLiveMasked<T>(desired: T, masks: DifferenceMask[], live: Pick<Live, "metadata">): T {
  return maskedPaths(live, masks, live)
    .sort((a, b) => a.length - b.length || lastIndexOf(a) - lastIndexOf(b))
    .reduce(
      (result, path) => {
        const [value, key, parent] = [at(live, ...path), path.at(-1), path.slice(0, -1)];
        if (value === undefined) return result;
        if (typeof key !== "number") return withValue(result, path, value);
        return withValue(result, parent, listAt(result, ...parent).toSpliced(key, 0, value));
      },
      withoutMasked(desired, masks, live),
    );
}
