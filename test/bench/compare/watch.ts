import { setTimeout as delay } from "node:timers/promises";
import { Informer } from "@sluice/kube";
import { POD_HASH_LABEL, REPLICA_SETS, ROLLOUTS, SERVICES } from "@sluice/resources";
import { silentLogger } from "@sluice/service";
import { imageOf } from "./fleet.ts";

/** ReplicaSets with this label are left out of the watch. */
export const SEEDED_LABEL = "bench.test/seeded";
const STUCK_AFTER_MS = 240_000;
const LONGEST_WAIT_MS = 3_600_000;

const imageIn = ({ template }) => template.spec.containers[0].image;

const SLIM = new Map([
  [
    ROLLOUTS,
    ({ metadata, spec, status: { observedGeneration, phase, message, stableRS, pauseConditions, abort } = {} }) => ({
      image: imageIn(spec),
      phase: observedGeneration === String(metadata.generation) ? phase : "Unobserved",
      message,
      stable: stableRS,
      isHeld: pauseConditions?.length > 0,
      isAborted: !!abort,
    }),
  ],
  [
    REPLICA_SETS,
    ({ metadata, spec, status }) => ({
      image: imageIn(spec),
      hash: metadata.labels[POD_HASH_LABEL],
      size: spec.replicas,
      available: status.availableReplicas ?? 0,
    }),
  ],
  [SERVICES, ({ spec }) => ({ hash: spec.selector[POD_HASH_LABEL] })],
]);

/** What the benchmark sees of the cluster. Every clock is stopped by an event of these watches. */
export class FleetWatch {
  #informers = new Map();
  #waiters = new Map();
  #changedAtMs = performance.now();
  #failure;

  async start(client, signal) {
    for (const [type, summarize] of SLIM) {
      const slim = (object) => {
        const { name, namespace, resourceVersion, labels } = object.metadata;
        return { metadata: { name, namespace, resourceVersion }, app: labels.app, ...summarize(object) };
      };
      const options = { log: silentLogger, labelSelector: `app,!${SEEDED_LABEL}`, watchSeconds: 600, slim };
      const informer = new Informer(client, type, { ...options, indexers: { app: ({ app }) => [app] } });
      informer.onChange((next, previous) => this.#wake((next ?? previous).app));
      this.#informers.set(type, informer);
      await informer.start(signal);
    }
    const patrol = setInterval(() => this.#giveUpIfStuck(), 5_000);
    signal.addEventListener("abort", () => {
      clearInterval(patrol);
      this.fail(signal.reason);
    });
  }

  /** An app as it stands, seen from one version: `next` is that version's ReplicaSet, and `oldSize` adds up the others. */
  view(app, version) {
    const image = imageOf(app, version);
    const replicaSets = this.#informers.get(REPLICA_SETS).by("app", app.name);
    const next = replicaSets.find((one) => one.image === image);
    const selectsNext = (name) =>
      !!next && this.#informers.get(SERVICES).get({ namespace: app.namespace, name })?.hash === next.hash;
    const rollout = this.#informers.get(ROLLOUTS).get(app);
    return {
      next,
      oldSize: replicaSets.reduce((sum, one) => sum + (one === next ? 0 : one.size), 0),
      isReady: next?.size === app.replicas && next.available === app.replicas,
      isLive: selectsNext(app.live),
      isPreviewed: selectsNext(app.preview),
      isHealthy: !!next && rollout?.image === image && rollout.phase === "Healthy" && rollout.stable === next.hash,
      isHeld: rollout?.image === image && rollout.phase === "Paused" && rollout.isHeld,
      isAborted: !!rollout?.isAborted,
      phase: rollout?.phase,
      message: rollout?.message,
    };
  }

  /** Gives the time at which `holds` was first true of the view. It fails if the cluster gets stuck. */
  until(app, version, what, holds) {
    if (this.#failure) return Promise.reject(this.#failure);
    if (holds(this.view(app, version))) return Promise.resolve(performance.now());
    const waiter = { app, version, what, holds, sinceMs: performance.now(), ...Promise.withResolvers() };
    this.#waiters.set(app.name, (this.#waiters.get(app.name) ?? new Set()).add(waiter));
    // It may fail while its caller is still sending the request that it belongs to.
    waiter.promise.catch(() => {});
    return waiter.promise;
  }

  async untilStill(ms) {
    do await delay(ms);
    while (performance.now() - this.#changedAtMs < ms);
  }

  fail(error) {
    this.#failure ??= error;
    for (const { reject } of this.#allWaiters()) reject(error);
    this.#waiters.clear();
  }

  #allWaiters() {
    return [...this.#waiters.values()].flatMap((waiters) => [...waiters]);
  }

  #wake(name) {
    this.#changedAtMs = performance.now();
    const waiters = this.#waiters.get(name) ?? [];
    for (const waiter of waiters) {
      if (!waiter.holds(this.view(waiter.app, waiter.version))) continue;
      waiters.delete(waiter);
      waiter.resolve(this.#changedAtMs);
    }
  }

  #giveUpIfStuck() {
    const all = this.#allWaiters();
    const nowMs = performance.now();
    const isStill = nowMs - this.#changedAtMs > STUCK_AFTER_MS;
    const late = all.find(({ sinceMs }) => nowMs - sinceMs > (isStill ? STUCK_AFTER_MS : LONGEST_WAIT_MS));
    if (!late) return;
    const { app, version, what } = late;
    const seen = JSON.stringify(this.view(app, version));
    this.fail(new Error(`Version ${version} of ${app.name} was never ${what} (${all.length} waits are open): ${seen}`));
  }
}
