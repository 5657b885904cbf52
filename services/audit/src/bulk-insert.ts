// Rows go to Postgres column by column, as binary arrays. That spares both sides all quoting and parsing, and one
// prepared statement serves any number of rows.
import { prepared, type Queries } from "@sluice/database";
import { getTableColumns, sql } from "drizzle-orm";
import type { PgTable } from "drizzle-orm/pg-core";

type Value = string | number | null;

const TEXT_OID = 25;
const NULL_LENGTH = -1;
/** UTF-8 takes at most this many bytes for a UTF-16 unit. */
const MAX_BYTES_PER_UNIT = 3;

/** A `text[]` as `array_recv` reads it: dimensions, has nulls, type, size and first index, then length and bytes of each. */
function textArrayOf(values: Value[]): Buffer {
  const header = [1, 1, TEXT_OID, values.length, 1];
  const texts = values.map((value) => (value === null ? null : String(value)));
  const room = texts.reduce((sum, text) => sum + 4 + MAX_BYTES_PER_UNIT * (text?.length ?? 0), 4 * header.length);
  const buffer = Buffer.allocUnsafe(room);
  let end = 0;
  for (const word of header) end = buffer.writeInt32BE(word, end);
  for (const text of texts) {
    const size = text === null ? 0 : buffer.write(text, end + 4);
    end = buffer.writeInt32BE(text === null ? NULL_LENGTH : size, end) + size;
  }
  return buffer.subarray(0, end);
}

/** Gives a function that inserts a table's rows. Each value is as Postgres reads it from text. */
export function bulkInsert<Table extends PgTable>(table: Table) {
  type Row = Record<keyof Table["_"]["columns"], Value>;
  const columns = Object.entries(getTableColumns<PgTable>(table));
  const values = columns.map(
    ([key, column]) => sql`unnest(${sql.placeholder(key)}::text[])::${sql.raw(column.getSQLType())}`,
  );
  const insert = prepared((db) => db.insert<PgTable>(table).select(sql`select ${sql.join(values, sql`, `)}`));
  return (db: Queries, rows: Row[]): Promise<unknown> =>
    insert(db, Object.fromEntries(columns.map(([key]) => [key, textArrayOf(rows.map((row) => row[key] ?? null))])));
}
