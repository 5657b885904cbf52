// Events for this service's tests.
import { type DataOf, type EventName, type EventOf, type Fact, systemActor, toEvent } from "@sluice/events";

const data = {
  cluster: "local",
  namespace: "shop",
  rollout: "cart",
  rolloutUid: "uid",
  revision: 2,
  podHash: "5d8f",
  images: ["cart:2"],
  attempt: 1,
  promotionId: "9f2c41",
  gate: "cutover",
  waitingFor: ["Waiting for 1 approval."],
  diff: [{ path: "spec.containers[0].image", from: "cart:1", to: "cart:2" }],
  via: "api",
  terms: { approvals: 1, waitMs: 0, analyses: [] },
  approvals: [],
  override: true,
  cause: "analysis",
  reason: "smoke-test failed",
  problems: ["spec.replicas: -1 is below 0"],
};

export function sample<Name extends EventName>(
  name: Name,
  changes: Partial<DataOf<Name> & Pick<Fact, "actor" | "timeMs">> = {},
): EventOf<Name> {
  const { actor, timeMs, ...changed } = { actor: systemActor("watcher"), timeMs: Date.now(), ...changes };
  const fact = { name, key: crypto.randomUUID(), timeMs, actor, data: { ...data, ...changed } };
  return toEvent("/sluice/test", fact as unknown as Fact<Name>);
}
