import { describeProblem } from "@sluice/resources";
import { readRollout, worldOf } from "../src/index.ts";
import { Cluster } from "./cluster.ts";

export const HALT = { pause: {} };
const TO_30 = [{ setWeight: 30 }, HALT];

/** A Rollout of ten pods behind a router, with nothing planned yet. */
export class RoutedCluster extends Cluster {
  constructor(router, canary = {}, objects = router.objects()) {
    super({ canary: { ...router.canary, steps: TO_30, ...canary } }, { replicas: 10 });
    this.router = router;
    this.remove(this.get("HTTPRoute"));
    for (const object of objects) this.put(object);
  }

  get routed() {
    return this.get(this.router.weighted.kind, this.router.weighted.name);
  }
  get weight() {
    return this.router.weightOf(this.routed);
  }
  get managed() {
    return this.router
      .managedOf(this.routed)
      .map(({ name }) => name)
      .toSorted((one, other) => one.localeCompare(other));
  }
  get repairs() {
    return this.factsNamed("drift.repaired").map(({ data }) => `${data.kind}: ${data.found} -> ${data.restored}`);
  }
  /** As `code path: message`, with paths from `trafficRouting` or the canary. */
  get problems() {
    const { problems } = readRollout(this.get("Rollout"), worldOf([...this.objects.values()]));
    return problems.map(({ path, ...rest }) => {
      const within = path.slice(path[3] === "trafficRouting" && path.length > 4 ? 4 : 3);
      return `${rest.code} ${describeProblem({ ...rest, path: within })}`;
    });
  }

  /** Version `b`, as far as it gets by itself. */
  started = () => this.settle().release("b").settle();
  editCanary = (canary) => this.edit({ strategy: { canary } });
  replace(object) {
    this.put(object);
    return this;
  }
  finish() {
    while (this.pending) this.grant().settle();
    return this;
  }
}
