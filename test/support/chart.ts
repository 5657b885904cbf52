import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "@sluice/local-stack";
import { parseAllDocuments } from "yaml";

export const CHART = join(import.meta.dirname, "../../infra/helm/sluice");

/** Runs the real helm, with `values` on its standard input. It reaches a cluster only through `kubeconfig`. */
export async function helm(args, { values, kubeconfig = "/dev/null" } = {}) {
  const program = await findProgram("helm");
  const all = [...args, "--kubeconfig", kubeconfig, ...(values ? ["--values", "-"] : [])];
  return new Promise((resolve, reject) => {
    const child = execFile(program, all, { maxBuffer: 2 ** 24 }, (error, stdout, stderr) =>
      error ? reject(new Error(stderr + stdout)) : resolve(stdout),
    );
    child.stdin.on("error", () => {}).end(JSON.stringify(values ?? {}));
  });
}

const objectsIn = (text) => parseAllDocuments(text).flatMap((document) => document.toJS() ?? []);

/** The objects of a release named `sluice`. */
export const render = async (values = {}, { namespace = "sluice", flags = [] } = {}) =>
  objectsIn(await helm(["template", "sluice", CHART, "--namespace", namespace, ...flags], { values }));

export const componentOf = ({ metadata }) => metadata.labels["app.kubernetes.io/component"];

export const namespaceNamed = (name, labels) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name, labels } });

/** Writes a kubeconfig into `folder` that acts as a pod of this service account would, and gives its path. */
export async function kubeconfigOf({ cluster, client }, folder, { namespace, name }) {
  const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`;
  const { status } = await client.request("POST", path, { body: { spec: { expirationSeconds: 86_400 } } });
  const { clusters } = JSON.parse(readFileSync(cluster.kubeconfig, "utf8"));
  const config = {
    apiVersion: "v1",
    kind: "Config",
    "current-context": name,
    clusters,
    users: [{ name, user: { token: status.token } }],
    contexts: [{ name, context: { cluster: clusters[0].name, user: name, namespace } }],
  };
  const file = join(folder, `${namespace}-${name}.kubeconfig`);
  writeFileSync(file, JSON.stringify(config), { mode: 0o600 });
  return file;
}

/** Creates the chart's service accounts and roles in a new namespace, and gives each service's environment. */
export async function chartAccounts(stack, folder, { namespace = "sluice", values = {} } = {}) {
  const withoutServers = { nats: { url: "nats://unused:4222" }, secrets: { create: false }, ...values };
  const objects = await render(withoutServers, { namespace, flags: ["--show-only", "templates/rbac.yaml"] });
  await stack.kubectl(["create", "-f", "-"], [namespaceNamed(namespace), ...objects]);
  const environments = objects
    .filter(({ kind }) => kind === "ServiceAccount")
    .map(async (account) => [
      componentOf(account),
      { KUBECONFIG: await kubeconfigOf(stack, folder, account.metadata) },
    ]);
  return Object.fromEntries(await Promise.all(environments));
}
