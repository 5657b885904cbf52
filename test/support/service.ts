import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { freePort } from "@sluice/local-stack";
import { eventually } from "./app.ts";

/** One more process of a service on a stack's cluster and bus, with none of the stack's other settings. */
export async function startService(stack, name, settings) {
  const port = await freePort();
  const env = {
    NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE,
    KUBECONFIG: stack.cluster.kubeconfig,
    SLUICE_NATS_URL: stack.sluice.nats.url,
    SLUICE_HEALTH_PORT: String(port),
    SLUICE_EXIT_WITH_STDIN: "true",
    ...settings,
  };
  const entry = join(import.meta.dirname, "../../services", name, "src/main.ts");
  const child = spawn(process.execPath, [entry], { env, stdio: ["pipe", "ignore", "inherit"] });
  const exited = once(child, "exit");
  const healthUrl = `http://127.0.0.1:${port}`;
  await eventually(async () => {
    const response = await fetch(`${healthUrl}/readyz`);
    if (!response.ok) throw new Error(`${name} is not ready: ${await response.text()}`);
  }).catch((error) => {
    child.kill();
    throw error;
  });
  return {
    healthUrl,
    async [Symbol.asyncDispose]() {
      child.kill();
      await exited;
    },
  };
}

export const metricsOf = async ({ healthUrl }) => (await fetch(`${healthUrl}/metrics`)).text();
