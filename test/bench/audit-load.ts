// Fills a Postgres folder with the history, far faster than audit would.
import { randomUUID } from "node:crypto";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { EMPTY_CHAIN, extendChain, type Head } from "@sluice/chain";
import { serviceUrls, startPostgres } from "@sluice/local-stack";
import { Client } from "pg";
import { EVENTS_PER_RELEASE, RELEASE_EVERY_MS, releaseEvents, START_MS } from "./audit-history.ts";

const RELEASES_PER_COPY = 5_000;

/** Copies the rows in with no index in place, then builds the indexes that the migrations had made. */
async function copyAndIndex(ownerUrl: string, folder: string, count: number): Promise<void> {
  const db = new Client(ownerUrl);
  await db.connect();
  const tables = "('audit.events'::regclass, 'audit.images'::regclass)";
  const { rows: indexes } = await db.query<{ drop: string; make: string }>(`
    select format('alter table %s drop constraint %I', conrelid::regclass, conname) as drop,
      format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as make
    from pg_constraint where conrelid in ${tables} and contype in ('p', 'x')
    union all select format('drop index %s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    from pg_index where indrelid in ${tables} and not indisprimary and not indisexclusion`);
  await db.query("set maintenance_work_mem = '2GB'");
  for (const { drop } of indexes) await db.query(drop);

  async function copy(table: string, lines: string[]): Promise<void> {
    const file = join(folder, "rows.tsv");
    writeFileSync(file, lines.join(""));
    await db.query(`copy ${table} from ${db.escapeLiteral(file)} with (freeze)`);
    rmSync(file);
  }

  await db.query("begin; set local session_replication_role = replica; truncate audit.events, audit.images");
  let head: Head = EMPTY_CHAIN;
  const releases = count / EVENTS_PER_RELEASE;
  for (let first = 0; first < releases; first += RELEASES_PER_COPY) {
    const events: string[] = [];
    const images: string[] = [];
    for (let release = first; release < Math.min(releases, first + RELEASES_PER_COPY); release++) {
      const receivedMs = START_MS + release * RELEASE_EVERY_MS;
      const received = new Date(receivedMs).toISOString();
      for (const entry of extendChain(head, releaseEvents(release), receivedMs)) {
        const { type, cluster, namespace, rollout, actor, revision, promotion, timeMs } = entry.keys;
        const place = `${new Date(timeMs).toISOString()}\t${cluster}\t${namespace}`;
        const rest = [type, rollout, actor, revision ?? "\\N", promotion ?? "\\N"].join("\t");
        events.push(`${entry.position}\t${received}\t${entry.body}\t${entry.hash}\t${entry.id}\t${place}\t${rest}\n`);
        for (const image of entry.keys.images) images.push(`${entry.position}\t${image}\t${place}\n`);
        head = entry;
      }
    }
    const place = "time, cluster, namespace";
    const rest = "type, rollout, actor, revision, promotion";
    await copy(`audit.events (position, received_at, body, hash, id, ${place}, ${rest})`, events);
    await copy(`audit.images (position, image, ${place})`, images);
    if (head.position % 500_000 === 0) console.error(`copied ${head.position} events`);
  }
  await db.query("commit");
  for (const [done, { make }] of indexes.entries()) {
    await db.query(make);
    console.error(`built index ${done + 1} of ${indexes.length}`);
  }
  await db.query("analyze");
  await db.end();
}

export async function bulkLoad(folder: string, count: number): Promise<void> {
  if (existsSync(folder)) throw new Error(`${folder} exists already: name a new folder.`);
  const postgres = await startPostgres({ dataDir: folder });
  async function alterSystem(...changes: string[]): Promise<void> {
    const db = new Client(postgres.url);
    await db.connect();
    for (const change of changes) await db.query(`alter system ${change}`);
    await db.end();
    await postgres.stop();
  }
  await serviceUrls(postgres.url, () => randomUUID());
  // For the load alone: what is measured runs on the settings that Sluice ships.
  await alterSystem(
    "set wal_level = minimal",
    "set max_wal_senders = 0",
    "set fsync = off",
    "set shared_buffers = '1GB'",
  );
  await postgres.start();
  await copyAndIndex(postgres.url, folder, count);
  await alterSystem("reset all");
}
