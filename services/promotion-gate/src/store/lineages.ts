import { sameJson } from "@sluice/resources";
import { endingOf, follow, type Lineage, type LineageEvent } from "../core/lineage.ts";
import type { Transaction } from "./ledger.ts";
import type { RolloutKey } from "./queries.ts";
import type { Namesake } from "./rows.ts";

/** Moves a Rollout's lineage on, and ends the promotion that it leaves behind. */
export async function advanceRollout(transaction: Transaction, event: LineageEvent): Promise<Lineage> {
  const namesakes = await transaction.rows.namesakes(event.data);
  const known = namesakes.find(({ rolloutUid }) => rolloutUid === event.data.rolloutUid);
  const holder = namesakes.find((namesake) => !namesake.lineage.gone);
  const { lineage, takesName } = follow(known?.lineage, holder?.lineage, event);
  if (takesName && holder) {
    const key = { ...event.data, rolloutUid: holder.rolloutUid };
    await save(transaction, key, holder, { ...holder.lineage, gone: "replaced" });
  }
  await save(transaction, event.data, known, lineage);
  return lineage;
}

async function save({ rows, execute }: Transaction, key: RolloutKey, before: Namesake | undefined, lineage: Lineage) {
  if (!sameJson(lineage, before?.lineage)) rows.storeLineage(key, lineage);
  if (!before?.pending) return;
  const ending = endingOf(lineage, before.pending.request);
  if (ending) await execute(before.pending, { type: "end", ending });
}
