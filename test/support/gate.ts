// For tests that use the REST API as more people, and through more replicas, than the stack has.
import { freePort } from "@sluice/local-stack";
import { startService } from "./service.ts";

export async function call(url, path, { token, method = "GET", body, headers } = {}) {
  const response = await fetch(`${url}/api/v1${path}`, {
    method,
    body: body && JSON.stringify(body),
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(body && { "content-type": "application/json" }),
      ...headers,
    },
  });
  const isJson = /json(;|$)/.test(response.headers.get("content-type"));
  const isStream = response.headers.get("content-type") === "text/event-stream";
  const answer = await (isStream ? response.body.cancel() : isJson ? response.json() : response.text());
  return { status: response.status, headers: response.headers, body: answer };
}

export async function tokenOf({ client }, namespace, account) {
  const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${account}/token`;
  return (await client.request("POST", path, { body: { spec: {} } })).status.token;
}

export function roleFor(name, rules, subject) {
  const apiVersion = "rbac.authorization.k8s.io/v1";
  return [
    { apiVersion, kind: "Role", metadata: { name }, rules },
    { apiVersion, kind: "RoleBinding", metadata: { name }, roleRef: { kind: "Role", name }, subjects: [subject] },
  ];
}

/** A service account with rights in the app's namespace only. */
export async function accountIn(stack, app, name, rules) {
  const subject = { kind: "ServiceAccount", name, namespace: app.namespace };
  await app.apply([{ apiVersion: "v1", kind: "ServiceAccount", metadata: { name } }, ...roleFor(name, rules, subject)]);
  return { token: await tokenOf(stack, app.namespace, name), name: `system:serviceaccount:${app.namespace}:${name}` };
}

/** One more replica of the gate. It cannot reach audit. */
export async function startGate(stack, settings) {
  const url = `http://127.0.0.1:${await freePort()}`;
  const gate = await startService(stack, "promotion-gate", {
    SLUICE_DATABASE_URL: stack.sluice.postgres.url,
    SLUICE_AUDIT_URL: url,
    SLUICE_AUDIT_TOKEN: "never-used-by-this-replica",
    SLUICE_PORT: new URL(url).port,
    ...settings,
  });
  return { ...gate, url };
}

/** Follows `GET /events`. `messages` grows as they come. */
export async function follow(url, query, token, headers) {
  const closed = new AbortController();
  const init = { headers: { authorization: `Bearer ${token}`, ...headers }, signal: closed.signal };
  const response = await fetch(`${url}/api/v1/events?${query}`, init);
  const messages = [];
  const ended = (async () => {
    let rest = "";
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const blocks = (rest + text).split("\n\n");
      rest = blocks.pop();
      for (const block of blocks) {
        const data = /^data: (.*)$/m.exec(block)?.[1];
        messages.push({ id: /^id: (.*)$/m.exec(block)?.[1], event: data && JSON.parse(data) });
      }
    }
  })().catch(() => {});
  return {
    messages,
    ended,
    events: () => messages.flatMap(({ event }) => event ?? []),
    [Symbol.dispose]: () => closed.abort(),
  };
}
