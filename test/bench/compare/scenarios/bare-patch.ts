import { SERVICES } from "@sluice/resources";
import { appsOf, prepareFor } from "../fleet.ts";

/** Gives a function that times one write with no controller in it, which is what the API server itself takes just then. */
export async function prepareBarePatch({ client }) {
  const [app] = appsOf("bare", 1);
  await prepareFor(client, [app]);
  let version = 0;
  return async () => {
    const startMs = performance.now();
    const patch = { spec: { selector: { version: String(++version) } } };
    await client.patch(SERVICES, { namespace: app.namespace, name: app.live }, patch);
    return performance.now() - startMs;
  };
}
