// The image's steps and entry point, and the chart's pods, as far as they can be run with no container engine.
import { once } from "node:events";
import { rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { delimiter, dirname, join } from "node:path";
import { pipeline } from "node:stream";
import { KubeClient } from "@sluice/kube";
import { findProgram, POD_CONTROLS, startControlPlane } from "@sluice/local-stack";
import { afterAll, beforeAll, expect, onTestFailed, onTestFinished, test } from "vitest";
import { CHART, helm } from "../support/chart.ts";
import { kubectlFor } from "../support/kubectl.ts";
import { buildNatively } from "./support/dockerfile.ts";
import { copySources, ROOT, run, temporaryFolder } from "./support/machine.ts";
import { openPods } from "./support/pods.ts";

const SERVICES = ["promotion-gate", "audit", "watcher", "analysis-runner", "notifier", "app-sync"];

const folder = temporaryFolder();
afterAll(() => rmSync(folder, { recursive: true }));

let image;
beforeAll(async () => {
  await copySources(join(folder, "context"));
  image = await buildNatively(join(ROOT, "infra/Dockerfile"), join(folder, "context"), folder);
});

/** Stands in for a Service's port 443. Only root may listen there. */
async function forward(address, port) {
  const server = createServer((socket) => pipeline(socket, connect(port, "127.0.0.1"), socket, () => {}));
  onTestFinished(() => void server.close());
  return once(server.listen(443, address), "listening").then(
    () => true,
    () => false,
  );
}

test("it has helm and kustomize, and names its services", async () => {
  const program = (name) => join(image.root, "usr/local/bin", name);
  expect(await run([program("helm"), "version"])).toContain('"v3.');
  expect(await run([program("kustomize"), "version"])).toMatch(/5\.\d+/);
  await expect(run([image.entrypoint, "service", "gate"], { env: image.env })).rejects.toThrow(
    SERVICES.toSorted().join(" "),
  );
});

test("the chart's pods, run from it over TLS, carry a release through its gate", async ({ annotate }) => {
  const cluster = await startControlPlane();
  onTestFinished(cluster.dispose);
  const client = await KubeClient.load("tests", { kubeconfig: cluster.kubeconfig });
  onTestFinished(() => client.close());
  const stack = { cluster, client, kubectl: await kubectlFor(cluster.kubeconfig, folder) };
  const values = {
    nats: { hosts: ["localhost"] },
    postgres: { hosts: ["localhost"] },
    // The pods are run below, not by the simulated node.
    defaults: { podAnnotations: { [POD_CONTROLS.imagePullBackOff]: "true" } },
  };
  await helm(["install", "sluice", CHART, "--namespace", "sluice", "--create-namespace"], {
    values,
    kubeconfig: cluster.kubeconfig,
  });

  const pods = await openPods({ stack, namespace: "sluice", image, folder });
  onTestFinished(() => pods.stop());
  onTestFailed(() =>
    console.log(pods.running.map(({ component, log }) => `${component}:\n${log.slice(-2000)}`).join("\n")),
  );
  const hasWebhook = await forward(pods.addressOf("sluice-admission"), pods.ports.watcher.admission);
  if (!hasWebhook) await annotate("Port 443 is out of reach, so the webhook is not checked.");

  // All at once, as a cluster starts them: the services have to wait for the migration, which is tried until it passes.
  for (const component of ["postgres", "nats", ...SERVICES]) await pods.start(component);
  await expect.poll(async () => (await (await pods.start("migrate")).exited)[0]).toBe(0);
  const get = (component, port, path) => fetch(`http://127.0.0.1:${pods.ports[component][port]}${path}`);
  await expect.poll(async () => (await get("nats", "monitor", "/healthz")).status).toBe(200);
  for (const service of SERVICES)
    await expect.poll(async () => (await get(service, "health", "/readyz")).status, { message: service }).toBe(200);
  await expect
    .poll(async () => (await get("watcher", "health", "/metrics")).text())
    .toContain(`\nsluice_watcher_admission_reached ${Number(hasWebhook)}\n`);

  const history = await run([join(import.meta.dirname, "release.sh")], {
    env: {
      HOME: folder,
      PATH: [dirname(image.entrypoint), dirname(await findProgram("kubectl")), image.env.PATH].join(delimiter),
      KUBECONFIG: cluster.kubeconfig,
      SLUICE_SERVER: `http://127.0.0.1:${pods.ports["promotion-gate"].http}`,
    },
  });
  expect(history).toMatch(hasWebhook ? /rollout\.updated +admin/ : /rollout\.updated/);
  expect(await (await get("promotion-gate", "http", "/")).text()).toContain("/assets/");
  expect(pods.running.filter(({ log }) => /forbidden/i.test(log)).map(({ component }) => component)).toEqual([]);
  expect(await pods.stop()).toMatchObject(Object.fromEntries(SERVICES.map((service) => [service, 0])));
});
