import type { Value } from "@sluice/conditions";
import { type ProviderSpec, parseJsonPath } from "@sluice/resources";
import { MeasurementError } from "../arguments.ts";
import type { Reading } from "../grade.ts";
import { sendAuthenticated } from "./authenticate.ts";
import { JSON_BODY, parseJson, type Session } from "./session.ts";

const DEFAULT_TIMEOUT_S = 10;
const WHOLE_BODY = "{$}";

export async function readWeb(session: Session, web: ProviderSpec<"web">): Promise<Reading> {
  const jsonPath = web.jsonPath || WHOLE_BODY;
  const parsed = parseJsonPath(jsonPath);
  if ("error" in parsed) throw new MeasurementError(`jsonPath ${parsed.error}`);
  const response = await sendAuthenticated(session, web, {
    url: web.url.trim(),
    method: web.method || "GET",
    timeoutMs: (web.timeoutSeconds || DEFAULT_TIMEOUT_S) * 1000,
    ...(web.jsonBody ? { headers: JSON_BODY, body: JSON.stringify(web.jsonBody) } : { body: web.body || undefined }),
  });
  const body = session.accepted("the server", response);

  const document = parseJson(body);
  if (document === undefined) {
    if (jsonPath === WHOLE_BODY) return { result: body, text: body };
    throw new MeasurementError(
      body ? `the answer is not JSON: ${session.excerpt(body)}` : "no data: the answer is empty",
    );
  }
  const result = parsed.path(document) as Value | undefined;
  // The answer is not quoted: the path may be there to keep the rest of it out of the status.
  if (result === undefined) throw new MeasurementError(`no data: nothing in the answer matches ${jsonPath}`);
  return { result, text: JSON.stringify(result) };
}
