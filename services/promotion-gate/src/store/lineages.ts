// Keeps each Rollout's lineage, and ends the promotion that it leaves behind.
import { prepared } from "@sluice/database";
import type { PromotionRequest } from "@sluice/events";
import { sameJson } from "@sluice/resources";
import { and, eq, sql } from "drizzle-orm";
import { advance, endingOf, isPredecessor, type Lineage, type LineageEvent } from "../core/lineage.ts";
import type { Promotion } from "../core/promotion.ts";
import { isOf, isPending } from "./queries.ts";
import { promotions, rolloutPlaceholders, rollouts } from "./schema.ts";
import type { Transaction } from "./transaction.ts";

type Key = Pick<PromotionRequest, "cluster" | "namespace" | "rollout" | "rolloutUid">;
type Namesake = { rolloutUid: string; lineage: Lineage; pending: Promotion | null };

/** Every Rollout that has had a name, each with its pending promotion. */
export const namesakesOf = prepared((db) =>
  db
    .select({ rolloutUid: rollouts.rolloutUid, lineage: rollouts.lineage, pending: promotions.document })
    .from(rollouts)
    .leftJoin(
      promotions,
      and(isPending, isOf(promotions, rolloutPlaceholders), eq(promotions.rolloutUid, rollouts.rolloutUid)),
    )
    .where(isOf(rollouts, rolloutPlaceholders)),
);

const upsertLineage = prepared((db) =>
  db
    .insert(rollouts)
    .values({ ...rolloutPlaceholders, lineage: sql.placeholder("lineage") })
    .onConflictDoUpdate({
      target: [rollouts.cluster, rollouts.namespace, rollouts.rollout, rollouts.rolloutUid],
      set: { lineage: sql`excluded.lineage` },
    }),
);

export async function advanceRollout(
  transaction: Transaction,
  event: LineageEvent,
  namesakes: Namesake[],
): Promise<Lineage> {
  const known = namesakes.find(({ rolloutUid }) => rolloutUid === event.data.rolloutUid);
  const lineage = advance(known?.lineage ?? { sinceMs: Date.parse(event.time) }, event);

  const holder = namesakes.find((namesake) => !namesake.lineage.gone);
  if (!known && !lineage.gone && holder) {
    const key = { ...event.data, rolloutUid: holder.rolloutUid };
    if (isPredecessor(lineage, holder.lineage)) lineage.gone = "replaced";
    else await save(transaction, key, holder, { ...holder.lineage, gone: "replaced" });
  }
  await save(transaction, event.data, known, lineage);
  return lineage;
}

async function save({ db, send, execute }: Transaction, key: Key, before: Namesake | undefined, lineage: Lineage) {
  if (!sameJson(lineage, before?.lineage)) send(upsertLineage(db, { ...key, lineage }));
  if (!before?.pending) return;
  const ending = endingOf(lineage, before.pending.request);
  if (ending) await execute(before.pending, { type: "end", ending });
}
