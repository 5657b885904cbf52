import { prepared, type Queries, type Send, storableTime } from "@sluice/database";
import { type CloudEvent, type Fact, sourceOf, toEvent } from "@sluice/events";
import { eq, sql } from "drizzle-orm";
import { type Command, type Decision, decide } from "../core/decide.ts";
import type { Promotion } from "../core/promotion.ts";
import { resultsFor } from "./queries.ts";
import { events, promotions, rolloutPlaceholders } from "./schema.ts";

const SOURCE = sourceOf("promotion-gate");

/** An event with its number, as the outbox holds it. */
export type Numbered = { sequence: number; event: CloudEvent };

const insertEvents = prepared((db) =>
  db
    .insert(events)
    .select(
      sql`select (event ->> 'sequence')::bigint, event, null from jsonb_array_elements(${sql.placeholder("json")}) event`,
    ),
);

const upsertPromotion = prepared((db) =>
  db
    .insert(promotions)
    .values({
      id: sql.placeholder("promotionId"),
      ...rolloutPlaceholders,
      state: sql.placeholder("state"),
      // Drizzle's own encoder takes no null for a time.
      wakeAt: sql`${sql.placeholder("wakeAt")}`,
      verdictSequence: sql.placeholder("verdictSequence"),
      document: sql.placeholder("promotion"),
    })
    .onConflictDoUpdate({
      target: promotions.id,
      set: {
        state: sql`excluded.state`,
        wakeAt: sql`excluded.wake_at`,
        verdictSequence: sql`coalesce(excluded.verdict_sequence, ${promotions.verdictSequence})`,
        document: sql`excluded.document`,
      },
    }),
);

/** One writer's turn at the ledger. Nothing waits for a write to be answered, yet a later read sees it. */
export class Transaction {
  readonly db: Queries;
  readonly send: Send;
  readonly nowMs = Date.now();
  /** What it has put into the outbox, by number. */
  readonly said = new Map<number, Numbered>();
  readonly decided: Promotion[] = [];
  #lastSequence: number;

  constructor(db: Queries, send: Send, lastSequence: number) {
    this.db = db;
    this.send = send;
    this.#lastSequence = lastSequence;
  }

  /** Runs the core, and stores the promotion and its events. */
  readonly execute = async (before: Promotion, command: Command): Promise<Decision> => {
    const results = await resultsFor(this.db, before, command.type === "request" ? command.request : undefined);
    const decision = decide(before, results, command, this.nowMs);
    const { promotion, facts } = decision;
    const sequences = this.append(facts.map((fact) => toEvent(SOURCE, fact)));
    // Not always the last: an approval that comes too late brings the expiry, and then its own refusal.
    const verdictAt = facts.findIndex(({ name }) => name === `promotion.${promotion.verdict?.kind}`);
    this.store(promotion, sequences[verdictAt]);
    if (promotion.verdict !== before.verdict) this.decided.push(promotion);
    return decision;
  };

  /** Stores an event that belongs to no promotion. */
  readonly record = async (fact: Fact): Promise<void> => void this.append([toEvent(SOURCE, fact)]);

  store(promotion: Promotion, verdictSequence?: number): void {
    const state = promotion.verdict?.kind ?? "pending";
    const wakeAt = promotion.wakeAtMs === undefined ? null : storableTime(promotion.wakeAtMs).toISOString();
    this.send(upsertPromotion(this.db, { ...promotion.request, state, wakeAt, verdictSequence, promotion }));
  }

  /** Puts the events into the outbox, and gives their numbers. */
  append(unnumbered: CloudEvent[]): number[] {
    const rows = unnumbered.map((event) => this.#say(++this.#lastSequence, event));
    if (rows.length > 0) this.send(insertEvents(this.db, { json: JSON.stringify(rows.map(({ event }) => event)) }));
    return rows.map(({ sequence }) => sequence);
  }

  /** Puts an event in the place of one that has not been published. */
  replace(sequence: number, unnumbered: CloudEvent): void {
    const { event } = this.#say(sequence, unnumbered);
    this.send(this.db.update(events).set({ event }).where(eq(events.sequence, sequence)));
  }

  #say(sequence: number, event: CloudEvent): Numbered {
    const row = { sequence, event: { ...event, sequence: String(sequence) } };
    this.said.set(sequence, row);
    return row;
  }
}
