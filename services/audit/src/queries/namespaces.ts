import { type Queries, storableKey } from "@sluice/database";
import { sql } from "drizzle-orm";
import { events } from "../schema.ts";

/** Hops through the index from one namespace to the next, where DISTINCT would read every event. */
export async function namespacesIn(db: Queries, cluster: string): Promise<string[]> {
  const first = sql`select min(namespace) from ${events} where cluster = ${storableKey(cluster)}`;
  const { rows } = await db.execute<{ name: string }>(sql`
    with recursive found(name) as (
      (${first})
      union all
      select (${first} and namespace > found.name) from found where name is not null
    )
    select name from found where name <> ''`);
  return rows.map(({ name }) => name);
}
