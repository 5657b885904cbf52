import { setImmediate } from "node:timers/promises";
import { type Entry, extendChain } from "@sluice/chain";
import { type Database, lock, type Queries, type Send, storableKey } from "@sluice/database";
import type { CloudEvent } from "@sluice/events";
import { sql } from "drizzle-orm";
import { bulkInsert } from "./bulk-insert.ts";
import { type Progress, readHead, readProgress } from "./progress.ts";
import { events, images, progress, pruned } from "./schema.ts";

const ROWS_PER_INSERT = 250;

export type Writer = {
  db: Queries;
  progress: Progress;
  noteProgress: (change: Partial<Progress>) => void;
  /** Adds the events whose ids are new, and counts them. At most once in a transaction. */
  append: (heard: CloudEvent[]) => Promise<number>;
};

/** The one way to change the history. Writers take turns, so that the chain has one head. */
export function write<T>(database: Database, work: (writer: Writer) => Promise<T>): Promise<T> {
  return database.transaction(async (db, send) => {
    const [, found] = await Promise.all([lock(db, "audit"), readProgress(db)]);
    return work({
      db,
      progress: found,
      noteProgress: (set) => send(db.insert(progress).values(set).onConflictDoUpdate({ target: progress.single, set })),
      append: (heard) => append(database, db, send, heard),
    });
  });
}

async function append(database: Database, db: Queries, send: Send, heard: CloudEvent[]): Promise<number> {
  // In a long history each id is on a page of its own, often on disk. Other connections read those side by side, while
  // this one inserts. They see all that is stored, since nobody else can commit while this one has the lock.
  // A trickle needs no other connection, so it does not wait for one that queries hold.
  const chunks = chunksOf(firstOfEachId(heard)).map((chunk, _index, all) =>
    all.length === 1 ? notStored(db, chunk) : database.run((other) => notStored(other, chunk)),
  );
  chunks.forEach(send);

  const start = await readHead(db);
  const receivedMs = Date.now();
  let head = start;
  // One insert is queued behind the one that runs, so Postgres does not wait for the hashing. With more, their time in
  // the queue would count against their timeout.
  let running: Promise<unknown> | undefined;
  for (const chunk of chunks) {
    const entries = extendChain(head, await chunk, receivedMs);
    if (entries.length === 0) continue;
    head = entries.at(-1) ?? head;
    const queued = insertEntries(db, entries, new Date(receivedMs).toISOString());
    send(queued);
    // The first only has to go out.
    await (running ?? setImmediate());
    running = queued;
  }
  return head.position - start.position;
}

function firstOfEachId(heard: CloudEvent[]): CloudEvent[] {
  const seen = new Set<string>();
  return heard.filter(({ id }) => !seen.has(storableKey(id)) && seen.add(storableKey(id)));
}

const chunksOf = (all: CloudEvent[]): CloudEvent[][] =>
  Array.from({ length: Math.ceil(all.length / ROWS_PER_INSERT) }, (_, index) =>
    all.slice(index * ROWS_PER_INSERT, (index + 1) * ROWS_PER_INSERT),
  );

async function notStored(db: Queries, heard: CloudEvent[]): Promise<CloudEvent[]> {
  const ids = sql.param(heard.map(({ id }) => storableKey(id)));
  // Not prepared: a plan made while the history was short would go on reading all of it.
  const { rows } = await db.execute<{ id: string }>(
    sql`select id from (select id from ${events} union all select id from ${pruned}) as stored where id = any(${ids})`,
  );
  const stored = new Set(rows.map(({ id }) => id));
  return heard.filter(({ id }) => !stored.has(storableKey(id)));
}

const insertEvents = bulkInsert(events);
const insertImages = bulkInsert(images);

function insertEntries(db: Queries, entries: Entry[], receivedAt: string): Promise<unknown> {
  const rows = entries.map(({ position, body, hash, id, keys }) => {
    return { position, receivedAt, body, hash, id, time: new Date(keys.timeMs).toISOString(), ...keys };
  });
  const names = rows.flatMap(({ position, time, cluster, namespace, images }) =>
    images.map((image) => ({ position, image, time, cluster, namespace })),
  );
  return Promise.all([insertEvents(db, rows), insertImages(db, names)]);
}
