// What a release costs the API server, and what may be left out or put off.
import { expect, test } from "vitest";
import { Cluster } from "./cluster.ts";

const blueGreen = { activeService: "live", previewService: "next" };
const steps = [25, 50, 75].map((setWeight) => ({ setWeight }));

/** Plans and runs pods until nothing is left but a status that can wait. */
function hurry(cluster) {
  for (;;) {
    cluster.step(0);
    const { statusCanWait, actions } = cluster.planned;
    if ((!statusCanWait || actions.length > 0) && cluster.step()) continue;
    if (cluster.all("ReplicaSet").filter((set) => cluster.runPods(set)).length > 0) continue;
    if (!cluster.pending) return cluster;
    cluster.grant();
  }
}

test.each([
  ["a gated blue/green", { blueGreen: { ...blueGreen, autoPromotionEnabled: false } }, [4, 2, 5]],
  ["an automatic blue/green", { blueGreen }, [4, 2, 3]],
  ["a three-step canary", { canary: { steps } }, [10, 0, 5]],
])("%s release takes this many writes, and an idle Rollout none", (_what, strategy, [sets, services, statuses]) => {
  const cluster = new Cluster(strategy).settle();
  cluster.writes = [];
  expect(hurry(cluster.release("b")).status.phase).toBe("Healthy");
  hurry(cluster.wait(31)).settle();
  const kinds = ["create ReplicaSet", "patch Rollout", "patch ReplicaSet", "patch Service", "status Rollout"];
  const tally = kinds.map((kind) => cluster.writes.filter((write) => write === kind).length);
  expect(tally).toEqual([1, 1, sets, services, statuses]);
  expect(cluster.writes).toHaveLength(2 + sets + services + statuses);
  expect(cluster.wait(86_400).step()).toBe(false);
  expect(cluster.planned.wakeAt).toBeUndefined();
});

test("a grant that changes nothing in the status is used only after a fresh read, which an abort fails", () => {
  const cluster = new Cluster({ blueGreen }).settle().release("b").settle().grant();
  cluster.step(0);
  const [first] = cluster.planned.actions;
  expect(first).toMatchObject({ kind: "confirm", type: { kind: "Rollout" } });
  expect(cluster.ask({ abort: true }).perform(first)).toBe(false);
  expect(cluster.settle().shows("live")).toBe("a");
});

test.each([
  ["a new revision", (cluster) => cluster.release("c")],
  ["an abort", (cluster) => cluster.ask({ abort: true })],
  ["a pause", (cluster) => cluster.edit({ paused: true })],
  ["an invalid spec", (cluster) => cluster.edit({ minReadySeconds: "soon" })],
  ["a missed deadline", (cluster) => cluster.wait(602)],
])("a status that shows %s does not wait", (_what, change) => {
  const cluster = new Cluster({ blueGreen }).settle();
  cluster.readyLimit = (version) => (version === "a" ? 4 : 1);
  change(cluster.release("b").settle());
  const waits = [];
  cluster.afterWrite = (_before, { kind }) => kind === "status" && waits.push(cluster.planned.statusCanWait);
  cluster.settle();
  expect(waits[0]).toBe(false);
});
