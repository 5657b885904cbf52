// An end-to-end test with a Git repository of its own, and helpers for the Applications that point at it.
import { APPLICATIONS, NAMESPACES, namespaced } from "@sluice/resources";
import { stringify } from "yaml";
import { runCli } from "./cli.ts";
import { eventually, test as withApp } from "./e2e.ts";
import { application, argo, configMap, newRepository } from "./gitops.ts";

export const CONFIG_MAPS = namespaced("v1", "ConfigMap", "configmaps");
export const DEPLOYMENTS = namespaced("apps/v1", "Deployment", "deployments");

/** It calls an Application with no status Healthy. */
const CARELESS_SCRIPT = `
hs = { status = "Healthy", message = "" }
if obj.status ~= nil and obj.status.health ~= nil then
  hs.status = obj.status.health.status
  hs.message = obj.status.health.message
end
return hs`;

export const test = withApp.extend({
  async gitops({ stack, app, task: { context } }, use) {
    const { client } = stack;
    const { expect } = context;
    const put = (plural, object) =>
      client.apply(namespaced(object.apiVersion, object.kind, plural), {
        ...object,
        metadata: { namespace: "argocd", ...object.metadata },
      });
    await client.apply(NAMESPACES, { metadata: { name: "argocd" } });
    const customizations = stringify({ "argoproj.io/Application": { "health.lua": CARELESS_SCRIPT } });
    await put("configmaps", configMap("argocd-cm", { "resource.customizations": customizations }));
    using repository = newRepository();
    const named = (name) => `${app.namespace}-${name}`;
    const ref = (name) => ({ namespace: "argocd", name: named(name) });
    const gitops = {
      repository,
      named,
      put,
      create: (name, source, spec) =>
        client.create(APPLICATIONS, application(named(name), source, app.namespace, spec)),
      get: (name) => client.get(APPLICATIONS, ref(name)),
      delete: (name) => client.delete(APPLICATIONS, ref(name)),
      api: (name, path = "", body = null, as = "admin") =>
        stack.api(`/applications/argocd/${named(name)}${path}`, {
          as,
          body: body ?? undefined,
          method: body ? "POST" : "GET",
        }),
      /** Runs `sluice app`. */
      cli: (...args) =>
        runCli(["app", ...args], { SLUICE_SERVER: stack.sluice.url, SLUICE_TOKEN: stack.cluster.tokens.admin }),
      /** Commits, and has an Application look. */
      async push(name, files) {
        const revision = repository.commit(files);
        await gitops.refresh(name);
        return revision;
      },
      refresh: (name) =>
        client.patch(APPLICATIONS, ref(name), { metadata: { annotations: argo({ refresh: "normal" }) } }),
      syncByHand: (name, sync = {}) => client.patch(APPLICATIONS, ref(name), { operation: { sync } }),
      reaches: (name, expected) =>
        eventually(async () => {
          const { status } = await gitops.get(name);
          expect(
            status,
            JSON.stringify([status?.conditions, status?.operationState?.message, status?.health]),
          ).toMatchObject(expected);
          return status;
        }),
      settles: (name, revision) =>
        gitops.reaches(name, {
          sync: { status: "Synced", ...(revision && { revision }) },
          health: { status: "Healthy" },
          operationState: { phase: "Succeeded" },
        }),
      says: (name, type, pattern) =>
        gitops.reaches(name, { conditions: [{ type, message: expect.stringMatching(pattern) }] }),
      waits: (name, pattern) =>
        gitops.reaches(name, { operationState: { phase: "Running", message: expect.stringMatching(pattern) } }),
    };
    context.onTestFailed(() => console.log(stack.logOf("app-sync").split("\n").slice(-15).join("\n")));
    await use(gitops);
  },
});
