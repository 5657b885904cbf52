import { EventEmitter, once } from "node:events";
import { type Database, lock, prepared, type Queries } from "@sluice/database";
import { Counter, Histogram, type Logger, type Registry } from "@sluice/service";
import { max } from "drizzle-orm";
import type { Promotion } from "../core/promotion.ts";
import { events } from "./schema.ts";
import { type Numbered, Transaction } from "./transaction.ts";

type LedgerOptions = {
  database: Database;
  log: Logger;
  metrics: Registry;
  /** Gets the events of a commit, or nothing if it is not known what was committed. */
  onEvents: (committed?: Numbered[]) => void;
};

const lastEvent = prepared((db) => db.select({ sequence: max(events.sequence) }).from(events));

/** The one way to change a promotion. Writers take turns, which is what numbers the events with no gaps. */
export class Ledger {
  readonly #options: LedgerOptions;
  readonly #decisions: Counter<"state">;
  readonly #waits: Histogram<"state">;
  readonly #verdicts = new EventEmitter().setMaxListeners(0);

  constructor(options: LedgerOptions) {
    this.#options = options;
    const shared = { labelNames: ["state" as const], registers: [options.metrics] };
    this.#decisions = new Counter({ name: "sluice_gate_decisions_total", help: "Promotions decided", ...shared });
    this.#waits = new Histogram({
      name: "sluice_approval_wait_seconds",
      help: "Time from when a promotion began to wait for a person to its verdict",
      buckets: [1, 10, 60, 300, 1_800, 3_600, 14_400, 86_400],
      ...shared,
    });
  }

  write<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    return this.readAndWrite(async () => {}, work);
  }

  /** `read` runs under the lock too, but in the round trip that takes it. */
  async readAndWrite<Found, T>(
    read: (db: Queries) => Promise<Found>,
    work: (transaction: Transaction, found: Found) => Promise<T>,
  ): Promise<T> {
    const { database, onEvents } = this.#options;
    let mayHaveCommitted = false;
    try {
      const { result, transaction } = await database.transaction(async (db, send) => {
        const [, [last], found] = await Promise.all([lock(db, "gate"), lastEvent(db), read(db)]);
        const transaction = new Transaction(db, send, last?.sequence ?? 0);
        const result = await work(transaction, found);
        mayHaveCommitted = true;
        return { result, transaction };
      });
      if (transaction.said.size > 0) onEvents([...transaction.said.values()]);
      for (const promotion of transaction.decided) this.#report(promotion);
      return result;
    } catch (error) {
      // A commit that gave no answer may have gone through.
      if (mayHaveCommitted) onEvents();
      throw error;
    }
  }

  /** Resolves when this replica decides the promotion, or the signal aborts. */
  async whenDecided(id: string, signal: AbortSignal): Promise<void> {
    await once(this.#verdicts, `decided ${id}`, { signal }).catch(() => {});
  }

  #report({ request, neededPersonAtMs, verdict }: Promotion): void {
    if (!verdict) return;
    const { promotionId, cluster, namespace, rollout, revision, gate } = request;
    const { kind: state, actor, atMs } = verdict;
    this.#verdicts.emit(`decided ${promotionId}`);
    this.#decisions.inc({ state });
    if (neededPersonAtMs !== undefined) this.#waits.observe({ state }, (atMs - neededPersonAtMs) / 1000);
    const fields = { promotionId, cluster, namespace, rollout, revision, gate, state, actor };
    this.#options.log.info(fields, "decided a promotion");
  }
}
