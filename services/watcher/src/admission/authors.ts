// A stamp is signed for one generation of one Rollout, so it cannot be used again when the same template comes back.
import { STAGED_REPLICAS_ANNOTATION } from "@sluice/resources";
import { parseJson, templateDigestOf } from "@sluice/rollout";
import { z } from "zod";
import { type AdmissionRequest, annotate, type Patch, type Written } from "./review.ts";
import { isSameSecret, sign } from "./signature.ts";

export const AUTHOR_ANNOTATION = "sluice.dev/author";
/** A Rollout has no UID yet when it is created, so that stamp is tied to the time instead. */
const CREATED_WITHIN_MS = 60_000;

/** How many generations back a stamp is looked for, when the watcher has passed over some. */
const MOST_PASSED_OVER = 64;

const stamp = z.object({ name: z.string(), time: z.iso.datetime(), signature: z.string() });

type Version = Pick<Written, "metadata" | "spec">;

/** Whoever wrote a Rollout with a `workloadRef` did not thereby write its template. */
function templateOf({ spec }: Version): string | undefined {
  const template = spec?.workloadRef ? undefined : spec?.template;
  return typeof template === "object" && template !== null ? templateDigestOf(template) : undefined;
}

const changesStagedCount = (next: Version, previous: Version): boolean =>
  next.metadata.annotations?.[STAGED_REPLICAS_ANNOTATION] === "staged" &&
  (next.spec?.replicas ?? 1) !== (previous.spec?.replicas ?? 1);

const isAuthoredChange = (next: Version, previous: Version): boolean =>
  templateOf(next) !== templateOf(previous) || changesStagedCount(next, previous);

function signatureOf(key: string, rollout: Version, author: string, time: string): string {
  const { namespace, name, uid, generation } = rollout.metadata;
  const identity = [namespace, name, generation === 1 ? null : uid, generation];
  return sign(key, "author", [...identity, templateOf(rollout), author, time]);
}

/** Stamps the writer on a change of theirs. Any other write leaves the stamp as it was. */
export function stampAuthor(key: string, request: AdmissionRequest, nowMs: number): Patch {
  const { object, oldObject, namespace, userInfo, dryRun } = request;
  // A dry run's answer is often printed, and must not hold a stamp that someone could still use.
  if (dryRun || (oldObject && !isAuthoredChange(object, oldObject)))
    return annotate(object, { [AUTHOR_ANNOTATION]: oldObject?.metadata.annotations?.[AUTHOR_ANNOTATION] });
  if (!templateOf(object) || !object.metadata.name) return annotate(object, { [AUTHOR_ANNOTATION]: undefined });

  const { uid, generation = 0 } = oldObject?.metadata ?? {};
  const stored = { ...object, metadata: { ...object.metadata, namespace, uid, generation: generation + 1 } };
  const [name, time] = [userInfo.username, new Date(nowMs).toISOString()];
  const signature = signatureOf(key, stored, name, time);
  return annotate(object, { [AUTHOR_ANNOTATION]: JSON.stringify({ name, time, signature }) });
}

function stampedAuthor(key: string, rollout: Version): string | undefined {
  const { annotations, generation, creationTimestamp } = rollout.metadata;
  const found = parseJson(stamp, annotations?.[AUTHOR_ANNOTATION]);
  if (!found || !isSameSecret(found.signature, signatureOf(key, rollout, found.name, found.time))) return undefined;
  const isTimely = Math.abs(Date.parse(creationTimestamp ?? "") - Date.parse(found.time)) <= CREATED_WITHIN_MS;
  return generation !== 1 || isTimely ? found.name : undefined;
}

/**
 * A fresh read or a new list can pass over the stamped generation. A stamp from in between still names whoever wrote
 * this template, but it does not cover the count.
 */
function authorSince(key: string, rollout: Version, previous: Version | undefined): string | undefined {
  const { generation = 0 } = rollout.metadata;
  const last = previous && !changesStagedCount(rollout, previous) ? previous.metadata.generation : undefined;
  const earliest = Math.max(Math.min((last ?? generation) + 1, generation), generation - MOST_PASSED_OVER);
  for (let stamped = generation; stamped >= earliest; stamped--) {
    const name = stampedAuthor(key, { ...rollout, metadata: { ...rollout.metadata, generation: stamped } });
    if (name !== undefined) return name;
  }
  return undefined;
}

/** Remembers an author beyond the generation of the stamp, until the next change that would need a new one. */
export class Authors {
  readonly #signingKey: string;
  readonly #seen = new Map<string, { name: string | undefined; rollout: Version }>();

  constructor(signingKey: string) {
    this.#signingKey = signingKey;
  }

  /** Should be shown the versions of the Rollout in order, and then its absence. */
  of(key: string, rollout: Version | undefined): string | undefined {
    if (!rollout) return void this.#seen.delete(key);
    const seen = this.#seen.get(key);
    const previous = seen?.rollout.metadata.uid === rollout.metadata.uid ? seen?.rollout : undefined;
    const stands =
      previous &&
      (previous.metadata.generation === rollout.metadata.generation || !isAuthoredChange(rollout, previous));
    const name = (stands ? seen?.name : undefined) ?? authorSince(this.#signingKey, rollout, previous);
    this.#seen.set(key, { name, rollout });
    return name;
  }
}
