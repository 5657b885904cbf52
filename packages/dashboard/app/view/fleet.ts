import type { RolloutSummary } from "@sluice/events";
import { keyOf, placeOf } from "./links.ts";

/** What needs a person comes first. */
export const PHASES = ["Degraded", "Paused", "Progressing", "Healthy"];

type FleetFilter = { q: string; cluster: string; namespace: string; strategy: string };

/** By `keyOf`. Null stands for a Rollout that was deleted. */
type FleetChanges = ReadonlyMap<string, RolloutSummary | null>;

export function withChanges(fleet: RolloutSummary[], changes: FleetChanges): RolloutSummary[] {
  const all = new Map([...fleet.map((rollout) => [keyOf(placeOf(rollout)), rollout] as const), ...changes]);
  return [...all.values()].filter((rollout) => rollout !== null);
}

export function matcher(search: string): (texts: string[]) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (texts) => words.every((word) => texts.some((text) => text.toLowerCase().includes(word)));
}

export const sortFleet = (fleet: RolloutSummary[]): RolloutSummary[] =>
  fleet
    .map((rollout) => ({ rollout, order: `${PHASES.indexOf(rollout.phase)} ${keyOf(placeOf(rollout))}` }))
    .sort((a, b) => (a.order < b.order ? -1 : 1))
    .map(({ rollout }) => rollout);

export function findRollouts(fleet: RolloutSummary[], filter: FleetFilter): RolloutSummary[] {
  const matches = matcher(filter.q);
  return fleet
    .filter((each) =>
      (["cluster", "namespace", "strategy"] as const).every((by) => !filter[by] || each[by] === filter[by]),
    )
    .filter(({ cluster, namespace, rollout, images }) => matches([`${namespace}/${rollout}`, cluster, ...images]));
}

export const STRATEGIES: Record<string, string> = { blueGreen: "Blue/green", canary: "Canary" };

export const strategyName = (strategy = ""): string | undefined => STRATEGIES[strategy];
