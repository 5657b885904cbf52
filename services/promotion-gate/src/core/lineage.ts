// How far a Rollout has got. Each fact only moves this forward, so facts may come twice and in any order.
import type { EventOf, PromotionRequest } from "@sluice/events";
import { clipped, type Ending } from "./promotion.ts";

/** Kubernetes cuts its times to the second, so facts this close together have no known order. */
const TIME_PRECISION_MS = 1_000;

type Try = { revision: number; attempt: number };

/** Stored as JSON, so a field may be added but never renamed. */
export type Lineage = {
  /** The time of the first fact that the gate heard about this UID. */
  sinceMs: number;
  latest?: Try;
  /** The newest request, which is the only one that may be pending. */
  asked?: Try & { number: number; promotionId: string };
  aborted?: Try & Ending;
  /** The pod hash that last became stable. */
  stable?: { podHash: string; atMs: number };
  /** The last attempt that became stable. */
  done?: Try & { podHash: string };
  /** The last revision that was recorded as having gone round the gate. */
  bypassed?: number;
  gone?: "deleted" | "replaced";
};

export type LineageEvent = EventOf<
  | "promotion.requested"
  | "rollout.updated"
  | "rollout.retried"
  | "rollout.aborted"
  | "rollout.deleted"
  | "rollout.completed"
  | "rollout.adopted"
>;

const compare = (a: Try, b: Try | undefined): number => (b ? a.revision - b.revision || a.attempt - b.attempt : 1);

export function advance(lineage: Lineage, event: LineageEvent): Lineage {
  if (event.type === "dev.sluice.rollout.deleted") return { ...lineage, gone: "deleted" };
  if (event.type === "dev.sluice.rollout.completed" || event.type === "dev.sluice.rollout.adopted") {
    const podHash = event.type === "dev.sluice.rollout.adopted" ? event.data.stablePodHash : event.data.podHash;
    const atMs = Date.parse(event.time);
    const { revision, attempt } = event.data;
    const isDone = podHash === event.data.podHash && compare(event.data, lineage.done) > 0;
    const next = isDone ? { ...lineage, done: { revision, attempt, podHash } } : lineage;
    return atMs >= (lineage.stable?.atMs ?? 0) ? { ...next, stable: { podHash, atMs } } : next;
  }
  const { revision } = event.data;
  const reached = { revision, attempt: event.type === "dev.sluice.rollout.updated" ? 0 : event.data.attempt };
  const next = compare(reached, lineage.latest) > 0 ? { ...lineage, latest: reached } : { ...lineage };

  if (event.type === "dev.sluice.promotion.requested") {
    const { number, promotionId } = event.data;
    const order = compare(reached, lineage.asked) || number - (lineage.asked?.number ?? 0);
    if (order >= 0) next.asked = { ...reached, number, promotionId };
  }
  if (event.type === "dev.sluice.rollout.aborted" && compare(reached, lineage.aborted) > 0) {
    const kind = event.data.cause === "analysis" ? "failed" : "superseded";
    next.aborted = { ...reached, kind, reason: `The rollout was aborted: ${clipped(event.data.reason)}` };
  }
  return next;
}

/** A clock can make a Rollout look like its own predecessor. It then asks again, later than its namesake last did. */
const isStillThere = (before: Lineage, { asked }: Lineage, holder: Lineage | undefined): boolean =>
  asked !== undefined &&
  before.asked !== undefined &&
  compare(asked, before.asked) > 0 &&
  asked.number > (holder?.asked?.number ?? 0);

/**
 * A UID's lineage after an event, and whether it takes its name from `holder`, the namesake that is not gone. `known`
 * is missing for a UID that the gate has not heard of, which may also be a predecessor that it hears of late.
 */
export function follow(
  known: Lineage | undefined,
  holder: Lineage | undefined,
  event: LineageEvent,
): { lineage: Lineage; takesName: boolean } {
  const lineage = advance(known ?? { sinceMs: Date.parse(event.time) }, event);
  if (known) {
    const { gone, ...revived } = lineage;
    const takesName = gone === "replaced" && isStillThere(known, lineage, holder);
    return { lineage: takesName ? revived : lineage, takesName };
  }
  if (lineage.gone) return { lineage, takesName: false };
  const isPredecessor = holder !== undefined && lineage.sinceMs + TIME_PRECISION_MS < holder.sinceMs;
  return { lineage: isPredecessor ? { ...lineage, gone: "replaced" } : lineage, takesName: !isPredecessor };
}

/** Why a request can no longer be pending, if it cannot. */
export function endingOf(
  { latest, asked, aborted, done, gone }: Lineage,
  request: PromotionRequest,
): Ending | undefined {
  const superseded = (reason: string): Ending => ({ kind: "superseded", reason });
  if (aborted?.revision === request.revision && request.attempt <= aborted.attempt) {
    return { kind: aborted.kind, reason: aborted.reason };
  }
  if (gone === "deleted") return superseded("The Rollout was deleted.");
  if (gone === "replaced") return superseded("The Rollout was deleted and created again.");
  if (latest && compare(request, latest) < 0) {
    const successor = latest.revision > request.revision ? `Revision ${latest.revision}` : `Attempt ${latest.attempt}`;
    return { ...superseded(`${successor} replaced it.`), latest };
  }
  // Another controller's release that is live without its grant is a bypass, which the sweeper records.
  const isDone = done?.podHash === request.podHash && done.revision === request.revision && !request.controller;
  if (isDone && request.attempt <= done.attempt) return superseded("The release was completed without it.");
  if (asked && asked.promotionId !== request.promotionId) return superseded("The Rollout moved on to another gate.");
  return undefined;
}
