import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startPostgres } from "@sluice/local-stack";
import { silentLogger } from "@sluice/service";
import { sql } from "drizzle-orm";
import * as fc from "fast-check";
import { Client } from "pg";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Database, DatabaseUnavailable, storable, storableKey, storableTime } from "./index.ts";
import { migrate } from "./migrate.ts";

const migrationsFolder = mkdtempSync(join(tmpdir(), "sluice-migrations-"));
let postgres, replicas, database;

const count = async () => (await database.run((db) => db.execute(sql`select from test.notes`))).rowCount;
const insert = (db, key) => db.execute(sql`insert into test.notes (key) values (${key})`);

function writeMigrations(folder, statements) {
  mkdirSync(join(folder, "meta"), { recursive: true });
  const entries = statements.map((_, index) => ({ tag: String(index), when: index + 1 }));
  writeFileSync(join(folder, "meta/_journal.json"), JSON.stringify({ entries }));
  for (const [index, statement] of statements.entries()) writeFileSync(join(folder, `${index}.sql`), statement);
}

beforeAll(async () => {
  writeMigrations(migrationsFolder, ["create table test.notes (key text primary key)"]);
  postgres = await startPostgres();
  await postgres.stop();
  const options = { url: postgres.url, schema: "test", migrationsFolder, log: silentLogger };
  replicas = [1, 2, 3].map(() => new Database(options));
  [database] = replicas;
});

afterAll(async () => {
  await Promise.all(replicas.map((replica) => replica.close()));
  await postgres.dispose();
  rmSync(migrationsFolder, { recursive: true });
});

test("replicas that start before Postgres migrate it once", async () => {
  await expect(count()).rejects.toThrow(DatabaseUnavailable);
  await postgres.start();
  await expect.poll(() => Promise.all(replicas.map((replica) => replica.answers()))).toEqual([true, true, true]);
  expect((await database.run((db) => db.execute(sql`select from test.migrations`))).rowCount).toBe(1);
});

test("a failed transaction leaves nothing, and its error is not taken for an outage", async () => {
  const twice = database.transaction((db) => insert(db, "a").then(() => insert(db, "a")));
  await expect(twice).rejects.toMatchObject({ code: "23505" });
  expect(await count()).toBe(0);
});

test.each([
  ["ends", async () => {}],
  ["reads on", (db) => db.execute(sql`select 1`)],
])("a statement that was only sent fails its transaction with its own error, if the work %s", async (_what, rest) => {
  const twice = database.transaction((db, send) => {
    send(insert(db, "a"));
    send(insert(db, "a"));
    return rest(db);
  });
  await expect(twice).rejects.toMatchObject({ code: "23505" });
  expect(await count()).toBe(0);
});

test("a statement that fails before it reaches Postgres commits nothing", async () => {
  const half = database.transaction(async (db, send) => {
    await insert(db, "a");
    send(Promise.reject(new TypeError("not a value")));
  });
  await expect(half).rejects.toThrow(TypeError);
  expect(await count()).toBe(0);
});

test.each([
  ["frozen", "freeze", "thaw"],
  ["killed", "kill", "start"],
])(
  "a Postgres that is %s in mid-transaction is unavailable, and is used again once back",
  async (_what, fault, mend) => {
    const interrupted = database.transaction(async (db) => {
      await insert(db, "a");
      await postgres[fault]();
      await db.execute(sql`select pg_sleep(1)`);
    });
    await expect(interrupted).rejects.toThrow(DatabaseUnavailable);
    await postgres[mend]();
    await expect.poll(count).toBe(0);
  },
);

test("replicas of a later release migrate once and keep the rows, and the earlier release is then refused", async () => {
  async function queryAs(steps, query) {
    const folder = mkdtempSync(join(migrationsFolder, "release-"));
    writeMigrations(folder, steps);
    const client = new Client(postgres.url);
    await client.connect();
    try {
      await migrate(client, { schema: "kept", migrationsFolder: folder });
      return (await client.query(query)).rows;
    } finally {
      await client.end();
    }
  }
  const first = ["create table kept.notes (key text, moves int default 0)"];
  const second = [...first, "update kept.notes set moves = moves + 1"];
  await queryAs(first, "insert into kept.notes (key) values ('a')");

  const seen = await Promise.all([1, 2, 3].map(() => queryAs(second, "select * from kept.notes")));
  expect(seen.flat()).toEqual(Array(3).fill({ key: "a", moves: 1 }));
  await expect(queryAs(first, "select 1")).rejects.toThrow(/from a newer release/);
});

test("a schema that has vanished is made again", async () => {
  await database.run((db) => db.execute(sql`drop schema test cascade`));
  await expect.poll(count).toBe(0);
});

test("Postgres takes whatever has been made storable, and keys stay apart", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", "\0", "\ud800", "\udc00", "\uFFFD", "x".repeat(179)) });
  await fc.assert(
    fc.asyncProperty(text, text, fc.double({ noNaN: true }), async (a, b, ms) => {
      const json = JSON.stringify(storable({ [a]: [b] }));
      const same = sql`${storableKey(a)}::text = ${storableKey(b)}::text as same`;
      const query = sql`select ${json}::jsonb, ${storableTime(ms).toISOString()}::timestamptz, ${same}`;
      expect((await database.run((db) => db.execute(query))).rows[0].same).toBe(a === b);
    }),
  );
});
