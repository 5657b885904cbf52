import { storableTime } from "@sluice/database";
import { type Column, type SQL, sql } from "drizzle-orm";

export const millisecondsOf = (time: Column | SQL) => sql`(extract(epoch from ${time}) * 1000)::bigint`.mapWith(Number);
export const instantAt = (ms: number) => sql`${storableTime(ms).toISOString()}::timestamptz`;
