// Statements that run for every event. A round trip costs more than most of them, and so does building their text.
import { hash } from "node:crypto";
import type { NodePgDatabase } from "drizzle-orm/node-postgres";
import type { PoolClient } from "pg";

/** One connection. Its statements run in the order given, and none waits for the answer to the one before. */
export type Queries = NodePgDatabase & { $client: PoolClient };

/** Lets the statements of this tick leave in one packet. */
export function gather({ $client }: Queries): void {
  const { stream } = $client.connection;
  stream.cork();
  process.nextTick(() => stream.uncork());
}

type Statement<Result> = { execute: (values: Record<string, unknown>) => Promise<Result> };
type Builder<Result> = { toSQL: () => { sql: string }; prepare: (name: string) => Statement<Result> };

/** A query that is built and parsed once for each connection. It takes the values of its `sql.placeholder`s. */
export function prepared<Result>(build: (db: Queries) => Builder<Result>) {
  const statements = new WeakMap<Queries, Statement<Result>>();
  return (db: Queries, values: Record<string, unknown> = {}): Promise<Result> => {
    let statement = statements.get(db);
    if (!statement) {
      const query = build(db);
      statement = query.prepare(hash("sha1", query.toSQL().sql));
      statements.set(db, statement);
    }
    gather(db);
    return statement.execute(values);
  };
}
