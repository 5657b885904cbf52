// A release's difference from the stable revision, as a person reads it.
import type { Change } from "@sluice/events";

const GROUPS = [
  ["Images", /^spec\.(?:init)?containers(?<where>.+)\.image$/i],
  ["Replicas", /^(?:spec\.)?(?<what>replicas)$/],
  ["Environment", /^spec\.(?:init)?containers(?<where>.+?)\.env(?<what>[.[].+?)(?:\.value)?$/i],
  ["Resources", /^spec\.(?:init)?containers(?<where>.+?)\.resources(?<what>\..+)$/i],
  ["Other", /^(?:spec\.)?(?<what>.*)$/s],
] as const;

type ChangeRow = Change & { label: string; container: string | undefined };

const bare = (part: string | undefined) => part?.replace(/^\.|^\["?([^\]"]*)"?\]/, "$1");

export function groupChanges(diff: Change[]): { title: string; rows: ChangeRow[] }[] {
  const rows = diff.map((change) => {
    const [title, pattern] = GROUPS.find(([, each]) => each.test(change.path)) ?? GROUPS[4];
    const { where, what } = pattern.exec(change.path)?.groups ?? {};
    return { title, row: { ...change, label: bare(what ?? where) ?? "", container: what && bare(where) } };
  });
  return GROUPS.map(([title]) => ({
    title,
    rows: rows.filter((each) => each.title === title).map(({ row }) => row),
  })).filter((group) => group.rows.length > 0);
}

/** Digests and commits are cut short, and all else is left as it is. */
export const cutHashes = (text: string) => text.replace(/([0-9a-f]{12})[0-9a-f]{28,}/g, "$1");

function split(image: string) {
  const [, repository = image, version = "latest"] = /^([^@]*?)(?:[:@]([^/]*))?$/.exec(image) ?? [];
  return { repository, version: cutHashes(version) };
}

/** Without its registry, and with a digest cut short. */
export function shortImage(image: string): string {
  const { repository, version } = split(image);
  return `${repository.split("/").at(-1)}:${version}`;
}

/** The images that are new, each beside the one that it replaces. */
export function imageChanges(before: string[], after: string[]): { from: string | undefined; to: string }[] {
  const gone = before.filter((image) => !after.includes(image));
  return after
    .filter((image) => !before.includes(image))
    .map((image, index) => {
      const same = gone.find((old) => split(old).repository === split(image).repository);
      // Another repository is never shortened away: it may be all that changed.
      if (!same) return { from: gone[index] && cutHashes(gone[index]), to: cutHashes(image) };
      return { from: shortImage(same), to: split(image).version };
    });
}

/** The changes that a list of the new images does not tell of, such as a container that is gone. */
export const besideNewImages = (diff: Change[], before: string[] = []): Change[] =>
  diff.filter(({ path, to }) => !GROUPS[0][1].test(path) || to === undefined || before.includes(to));
