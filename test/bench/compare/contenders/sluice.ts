import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { installCrds } from "@sluice/cli";
import { freePort, startSluice } from "@sluice/local-stack";
import { drivenByRollouts } from "./controller.ts";
import { startProfile } from "./profile.ts";

const PENDING_WITHIN_MS = 60_000;

/** All of Sluice, with the webhook as in the chart. `profiled` names a service whose CPU is profiled while a measure runs. */
export async function startWholeSluice(site, { profiled }) {
  const [port, inspectorPort] = [await freePort(), await freePort()];
  await installCrds(site.client);
  const sluice = await startSluice({
    kubeconfig: site.contenderKubeconfig,
    dataDir: join(site.folder, "sluice"),
    port,
    admission: true,
    serviceEnv: profiled && { [profiled]: { NODE_OPTIONS: `--inspect=127.0.0.1:${inspectorPort}` } },
  });
  site.cleanUp.defer(sluice.stop);
  const { watcher } = sluice.services;

  async function api(method, path) {
    const headers = { authorization: `Bearer ${site.approverToken}` };
    const response = await fetch(`${sluice.url}/api/v1${path}`, { method, headers });
    if (!response.ok) throw new Error(`${method} ${path} got ${response.status}: ${await response.text()}`);
    return response.json();
  }

  return {
    ...drivenByRollouts(site),
    pid: () => watcher.pid,
    stop: watcher.stop,
    start: watcher.start,
    profile: profiled && ((file) => startProfile(inspectorPort, `${file}-${profiled}.cpuprofile`)),
    orderAbort: ({ namespace, name }) => api("POST", `/rollouts/${namespace}/${name}/abort`),
    async prepareApproval({ namespace, name }) {
      for (const deadline = performance.now() + PENDING_WITHIN_MS; performance.now() < deadline; await delay(20)) {
        const { items } = await api("GET", `/promotions?state=pending&namespace=${namespace}&rollout=${name}`);
        if (items.length > 0) return () => api("POST", `/promotions/${items[0].id}/approvals`);
      }
      throw new Error(`No promotion of ${name} became pending.`);
    },
  };
}
