import { cpSync, globSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { KubeClient } from "@sluice/kube";
import { startControlPlane } from "@sluice/local-stack";
import { kubectlFor } from "../../support/kubectl.ts";
import { auditPolicy, followRequests } from "./requests.ts";
import { FleetWatch } from "./watch.ts";

/** Named as a service account, so that the API server authorizes and queues it as it would a controller in a pod. */
const CONTENDER = { name: "system:serviceaccount:default:contender", groups: ["system:serviceaccounts"] };
const APPROVER = { name: "approver" };

/** A fresh control plane. What is put on `cleanUp` is undone with it. */
export async function openSite() {
  await using cleanUp = new AsyncDisposableStack();
  const folder = mkdtempSync(join(tmpdir(), "sluice-bench-"));
  const discard = () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  // When the benchmark is interrupted, its processes end with it, but their data would stay.
  process.once("exit", discard);
  cleanUp.defer(() => {
    process.off("exit", discard);
    discard();
  });
  let logsTo;
  cleanUp.defer(() => {
    if (!logsTo) return;
    for (const log of globSync(["*.log", "cluster/*.log", "sluice/logs/*"], { cwd: folder }))
      cpSync(join(folder, log), join(logsTo, basename(log)));
  });

  const [policy, requestLog] = [join(folder, "audit-policy.json"), join(folder, "requests.log")];
  writeFileSync(policy, JSON.stringify(auditPolicy(CONTENDER.name)));
  writeFileSync(requestLog, "");
  const cluster = await startControlPlane({
    dataDir: join(folder, "cluster"),
    users: [CONTENDER, APPROVER],
    apiServerFlags: { "audit-policy-file": policy, "audit-log-path": requestLog, "audit-log-maxsize": 100_000 },
  });
  cleanUp.defer(cluster.dispose);
  const client = await KubeClient.load("bench", { kubeconfig: cluster.kubeconfig });
  cleanUp.defer(() => client.close());
  const kubectl = await kubectlFor(cluster.kubeconfig, folder);
  const users = [CONTENDER, APPROVER].map(({ name }) => `--user=${name}`);
  await kubectl(["create", "clusterrolebinding", "bench", "--clusterrole=cluster-admin", ...users]);

  const owned = cleanUp.move();
  return {
    folder,
    client,
    kubectl,
    watch: new FleetWatch(),
    contenderKubeconfig: cluster.kubeconfigFor(CONTENDER.name),
    approverToken: cluster.tokens[APPROVER.name],
    followRequests: () => followRequests(requestLog),
    keepLogsIn(target) {
      logsTo = target;
    },
    cleanUp: owned,
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}
