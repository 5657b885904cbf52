import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, globSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { lastLines, tethered } from "@sluice/local-stack";
import { LEASES } from "@sluice/resources";
import { drivenByRollouts, patchStatus } from "./controller.ts";

const NAMESPACE = "default";

async function installCrds(kubectl, folder) {
  const isCrd = (file) => /kind"?: *"?CustomResourceDefinition/.test(readFileSync(file, "utf8"));
  const files = globSync(join(folder, "*.{yaml,yml,json}")).filter(isCrd);
  if (files.length === 0) throw new Error(`${folder} holds no CRD: give --crds the folder with the controller's own.`);
  await kubectl(["create", ...files.flatMap((file) => ["-f", file])]);
  await kubectl(["wait", "--for=condition=Established", "--timeout=120s", "crd", "--all"]);
}

/** A controller that a shell command starts. With `setupCommand`, that one brings each fleet to its first version. */
export async function startOutside(site, { command, setupCommand, crds }) {
  const { client, watch } = site;
  const logFile = join(site.folder, "controller.log");
  const env = { ...process.env, KUBECONFIG: site.contenderKubeconfig, POD_NAMESPACE: NAMESPACE };
  let child;

  function start(line = command) {
    const [program, ...args] = tethered(["sh", "-c", `exec ${line}`]);
    const log = openSync(logFile, "a");
    const started = spawn(program, args, { env, stdio: ["ignore", log, log] });
    closeSync(log);
    started.once("exit", () => {
      if (child !== started) return;
      child = undefined;
      watch.fail(new Error(`The controller ended: ${lastLines(readFileSync(logFile, "utf8"))}`));
    });
    child = started;
  }

  async function kill() {
    const ending = child;
    child = undefined;
    if (ending?.kill("SIGKILL")) await once(ending, "exit");
  }

  async function stop() {
    await kill();
    // Sluice's watcher does not wait for its old Lease to run out either.
    for (const { metadata } of await client.list(LEASES, { namespace: NAMESPACE }))
      await client.delete(LEASES, metadata);
  }

  async function switchTo(line) {
    if (!setupCommand) return;
    await stop();
    start(line);
  }

  await installCrds(site.kubectl, crds);
  site.cleanUp.defer(kill);
  start(setupCommand);
  return {
    ...drivenByRollouts(site),
    pid: () => child?.pid,
    stop,
    start: () => start(),
    beginSetup: () => switchTo(setupCommand),
    endSetup: () => switchTo(command),
    prepareApproval: (app) => () => patchStatus(client, app, { pauseConditions: null }),
  };
}
