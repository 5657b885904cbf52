import { Informer, type KubeClient, type KubeObject, keyOf, type ResourceType } from "@sluice/kube";
import {
  ANALYSIS_RUNS,
  ANALYSIS_TEMPLATES,
  CLUSTER_ANALYSIS_TEMPLATES,
  CLUSTER_POLICIES,
  POD_HASH_LABEL,
  PODS,
  POLICIES,
  REPLICA_SETS,
  ROLLOUTS,
  SERVICES,
} from "@sluice/resources";
import { INDEXES, type World } from "@sluice/rollout";
import type { Logger } from "@sluice/service";
import { Readers } from "./readers.ts";
import { slimmerOf } from "./slim.ts";

/** Watched from the start. Any other kind is watched once a plan reads it, and may be missing from the cluster. */
const ALWAYS: ResourceType[] = [
  ROLLOUTS,
  REPLICA_SETS,
  SERVICES,
  ANALYSIS_RUNS,
  ANALYSIS_TEMPLATES,
  CLUSTER_ANALYSIS_TEMPLATES,
  POLICIES,
  CLUSTER_POLICIES,
];

/** Thrown by a read of a kind that is not cached yet. */
class Warming extends Error {
  readonly done: Promise<void>;

  constructor(done: Promise<void>) {
    super("the cache is warming");
    this.done = done;
  }
}

type Watch = { informer: Informer<KubeObject>; synced: Promise<void>; isSynced: boolean };

type Options = {
  client: KubeClient;
  /** Left out for all. */
  namespaces: string[] | undefined;
  ignoresClusterPolicies: boolean;
  log: Logger;
  stopping: AbortSignal;
  /** Called for each key that has read something which has now changed. */
  wake: (key: string, type: ResourceType) => void;
};

const topicsOf = (type: ResourceType, object: KubeObject): string[] => [
  `${type.kind}:name:${keyOf(object.metadata)}`,
  ...Object.entries(INDEXES).flatMap(([index, valuesOf]) =>
    valuesOf(object).map((value) => `${type.kind}:${index}:${value}`),
  ),
];

/** The watcher's view of the cluster. It notes what each Rollout's plan reads, and wakes the Rollout when that changes. */
export class ClusterCache {
  readonly #options: Options;
  readonly #watches = new Map<ResourceType, Watch>();
  readonly #readers = new Readers();

  constructor(options: Options) {
    this.#options = options;
  }

  async sync(): Promise<void> {
    await Promise.all(ALWAYS.map((type) => this.#watch(type).synced));
  }

  /** Resolves once the cache holds all that was written before `sinceMs`: in one of `namespaces`, or with "" elsewhere. */
  async refresh(sinceMs: number, namespace: string): Promise<void> {
    await Promise.all(this.#watches.values().map(({ informer }) => informer.refresh(sinceMs, namespace)));
  }

  /** Rises with every change that is seen, also across restarts. */
  get version(): number {
    return Math.max(...this.#watches.values().map(({ informer }) => informer.version));
  }

  informer<T extends KubeObject>(type: ResourceType<T>): Informer<T> {
    // Each informer is stored under the type that it was made for.
    return this.#watch(type).informer as unknown as Informer<T>;
  }

  /** Runs a pure function on the cache as it is at one moment. What it reads replaces what `key` had read before. */
  async read<Result>(key: string, reader: (world: World) => Result): Promise<Result> {
    const open = <T extends KubeObject>(type: ResourceType<T>, topic: string) => {
      const { isSynced, synced } = this.#watch(type);
      if (!isSynced) throw new Warming(synced);
      this.#readers.note(key, `${type.kind}:${topic}`);
      return this.informer(type);
    };
    const world: World = {
      holds: (type) => this.#watches.has(type),
      get: (type, ref) => open(type, `name:${keyOf(ref)}`).get(ref),
      find: (type, index, value) => open(type, `${index}:${value}`).by(index, value),
    };
    for (;;) {
      try {
        this.#readers.forget(key);
        return reader(world);
      } catch (error) {
        if (!(error instanceof Warming)) throw error;
        await error.done;
      }
    }
  }

  forget(key: string): void {
    this.#readers.forget(key);
  }

  forgetAll(): void {
    this.#readers.clear();
  }

  /** Takes in what the API server told `key` of an object, so that its next plan need not wait for the watch. */
  record(key: string, type: ResourceType, object: KubeObject, { gone = false } = {}): void {
    const informer = this.informer(type);
    const previous = informer.get(object.metadata);
    if (gone) informer.forget(object);
    else informer.record(object);
    if (informer.get(object.metadata) !== previous) this.#announce(type, [previous, object], key);
  }

  #announce(type: ResourceType, versions: (KubeObject | undefined)[], except?: string): void {
    const topics = versions.flatMap((object) => (object ? topicsOf(type, object) : []));
    for (const key of this.#readers.of(topics)) if (key !== except) this.#options.wake(key, type);
  }

  /** Whether a kind that cannot be read may count as empty. That must never loosen a gate. */
  #optionality(type: ResourceType): boolean | "unless forbidden" {
    // Policies that cannot be read must stop everything, rather than look as if there were none.
    if (type === POLICIES || type === CLUSTER_POLICIES) return "unless forbidden";
    // A Rollout or a policy that names a missing template is invalid, and opens nothing.
    if (type === CLUSTER_ANALYSIS_TEMPLATES) return this.#options.namespaces !== undefined;
    return !ALWAYS.includes(type) && type !== PODS;
  }

  #watch(type: ResourceType): Watch {
    const existing = this.#watches.get(type);
    if (existing) return existing;
    const { client, namespaces, ignoresClusterPolicies, log, stopping } = this.#options;
    const informer = new Informer(client, type, {
      log,
      namespaces,
      indexers: INDEXES,
      likeness: "owner",
      slim: slimmerOf(type),
      labelSelector: type === REPLICA_SETS || type === PODS ? POD_HASH_LABEL : undefined,
      optional: this.#optionality(type),
    });
    informer.onChange((next, previous) => this.#announce(type, [next, previous]));
    const until = type === CLUSTER_POLICIES && ignoresClusterPolicies ? AbortSignal.abort() : stopping;
    const synced = informer.start(until).then(() => {
      // A start that was cut short has cached nothing, and an empty cache must not be taken for an empty cluster.
      stopping.throwIfAborted();
      watch.isSynced = true;
    });
    synced.catch(() => {});
    const watch: Watch = { informer, synced, isSynced: false };
    this.#watches.set(type, watch);
    return watch;
  }
}
