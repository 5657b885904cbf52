import { runCli } from "./cli.ts";

const LEASE = "argo-rollouts-controller-lock";

/** The Lease as Argo's controller writes it at each renewal. */
export const lease = ({ name = LEASE, namespace, seconds = 600, holder = "argo-rollouts-0" } = {}) => ({
  apiVersion: "coordination.k8s.io/v1",
  kind: "Lease",
  metadata: { name, namespace },
  spec: {
    holderIdentity: holder,
    leaseDurationSeconds: seconds,
    renewTime: new Date().toISOString().replace("Z", "000Z"),
  },
});

/** The report of `sluice doctor`, with its exit code. */
export async function doctor(stack, flags) {
  const args = ["doctor", "--kubeconfig", stack.cluster.kubeconfig, "-o", "json", ...flags];
  const { code, stdout, stderr } = await runCli(args);
  if (!stdout) throw new Error(stderr);
  return { ...JSON.parse(stdout), exitCode: code };
}
