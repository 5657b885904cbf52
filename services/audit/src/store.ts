import { setImmediate } from "node:timers/promises";
import { EMPTY_CHAIN, type Entry, extendChain, type Head } from "@sluice/chain";
import { lock, prepared, type Queries, type Send, storableKey } from "@sluice/database";
import type { CloudEvent } from "@sluice/events";
import { desc, sql } from "drizzle-orm";
import { bulkInsert } from "./bulk-insert.ts";
import { events, images, progress, pruned } from "./schema.ts";

const ROWS_PER_INSERT = 200;

export type Progress = Omit<typeof progress.$inferSelect, "single">;

const selectProgress = prepared((db) => db.select().from(progress));

export async function readProgress(db: Queries): Promise<Progress> {
  const [row] = await selectProgress(db);
  return row ?? { stream: null, gate: null, prunedBefore: null };
}

/** Every writing transaction starts with this, so that the chain has one head. */
export async function lockProgress(db: Queries): Promise<Progress> {
  const [, found] = await Promise.all([lock(db, "audit"), readProgress(db)]);
  return found;
}

export async function writeProgress(db: Queries, change: Partial<Progress>): Promise<void> {
  await db.insert(progress).values(change).onConflictDoUpdate({ target: progress.single, set: change });
}

/** It is never a pruned row, since pruning adds an event that stays. */
export async function readHead(db: Queries): Promise<Head> {
  const { position, hash } = events;
  const [head = EMPTY_CHAIN] = await db.select({ position, hash }).from(events).orderBy(desc(position)).limit(1);
  return head;
}

async function withNewIds(db: Queries, heard: CloudEvent[]): Promise<CloudEvent[]> {
  const ids = sql.param(heard.map(({ id }) => storableKey(id)));
  // Not prepared: a plan made while the history was short would go on reading all of it.
  const { rows } = await db.execute<{ id: string }>(
    sql`select id from ${events} where id = any(${ids}) union all select id from ${pruned} where id = any(${ids})`,
  );
  const seen = new Set(rows.map(({ id }) => id));
  return heard.filter(({ id }) => !seen.has(storableKey(id)) && seen.add(storableKey(id)));
}

const insertEvents = bulkInsert(events);
const insertImages = bulkInsert(images);

function insertEntries(db: Queries, entries: Entry[], receivedAt: string): Promise<unknown> {
  const rows = entries.map(({ position, body, hash, id, keys }) => {
    const { timeMs, type, cluster, namespace, rollout, actor, revision, promotion } = keys;
    const time = new Date(timeMs).toISOString();
    const event = {
      position,
      receivedAt,
      body,
      hash,
      id,
      time,
      type,
      cluster,
      namespace,
      rollout,
      actor,
      revision,
      promotion,
    };
    return { event, names: keys.images.map((image) => ({ position, image, time, cluster, namespace })) };
  });
  const eventRows = rows.map(({ event }) => event);
  const imageRows = rows.flatMap(({ names }) => names);
  return Promise.all([insertEvents(db, eventRows), insertImages(db, imageRows)]);
}

/** Adds the events whose ids are new, and counts them. */
export async function append(db: Queries, send: Send, heard: CloudEvent[]): Promise<number> {
  if (heard.length === 0) return 0;
  const [stored, additions] = await Promise.all([readHead(db), withNewIds(db, heard)]);
  const receivedMs = Date.now();
  let head = stored;
  // One insert is always queued behind the one that runs, so Postgres does not wait for the hashing. With more, their
  // time in the queue would count against their timeout. The first only has to go out.
  let running: Promise<unknown> = setImmediate();
  for (let start = 0; start < additions.length; start += ROWS_PER_INSERT) {
    const entries = extendChain(head, additions.slice(start, start + ROWS_PER_INSERT), receivedMs);
    head = entries.at(-1) ?? head;
    const queued = insertEntries(db, entries, new Date(receivedMs).toISOString());
    send(queued);
    await running;
    running = queued;
  }
  return additions.length;
}
