import { storable } from "@sluice/database";
import { type EventOf, sourceOf } from "@sluice/events";
import { recallApproval, recallVerdict, type VerdictEvent } from "../core/recall.ts";
import { findEvent, findWithVerdict } from "./queries.ts";
import type { Transaction } from "./transaction.ts";

type Said = VerdictEvent | EventOf<"promotion.approved" | "promotion.withdrawn">;

/** Takes back in one of the gate's own events, if the database does not have it. */
export async function recall(transaction: Transaction, heard: Said): Promise<void> {
  const sequence = Number(heard.sequence);
  if (heard.source !== sourceOf("promotion-gate") || !Number.isSafeInteger(sequence)) return;
  const own = await findEvent(transaction.db, sequence);
  // A verdict that was worked out again can have the very id and number of the one that it stands for.
  if (own?.id === heard.id && own.time === heard.time) return;

  const event = storable(heard);
  const stored = await findWithVerdict(transaction.db, event.data.promotionId);
  if (stored?.promotion.request.cluster !== event.data.cluster || stored.verdict?.publishedAt) return;
  const { promotion, verdict } = stored;
  if (event.type === "dev.sluice.promotion.approved" || event.type === "dev.sluice.promotion.withdrawn") {
    if (!promotion.verdict) transaction.store(recallApproval(promotion, event));
    return;
  }
  if (!verdict) return transaction.store(recallVerdict(promotion, event), transaction.append([event])[0]);

  // Reading the stream has decided it again. Nobody has heard that yet, so the first verdict takes its place.
  transaction.replace(verdict.sequence, event);
  transaction.store(recallVerdict(promotion, event));
}
