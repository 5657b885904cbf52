import { EMPTY_CHAIN, type Head } from "@sluice/chain";
import { prepared, type Queries } from "@sluice/database";
import { desc } from "drizzle-orm";
import { events, progress } from "./schema.ts";

export type Progress = Omit<typeof progress.$inferSelect, "single">;

const selectProgress = prepared((db) => db.select().from(progress));

export async function readProgress(db: Queries): Promise<Progress> {
  const [row] = await selectProgress(db);
  return row ?? { stream: null, gate: null, prunedBefore: null };
}

/** It is never a pruned row, since pruning adds an event that stays. */
export async function readHead(db: Queries): Promise<Head> {
  const { position, hash } = events;
  const [head = EMPTY_CHAIN] = await db.select({ position, hash }).from(events).orderBy(desc(position)).limit(1);
  return head;
}
