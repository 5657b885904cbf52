import { evaluateTime } from "@sluice/conditions";
import { type ProviderSpec, parseDurationMs } from "@sluice/resources";
import { z } from "zod";
import { MeasurementError } from "../arguments.ts";
import type { Reading } from "../grade.ts";
import { sendAuthenticated } from "./authenticate.ts";
import { FORM, parseJson, type Session, urlUnder } from "./session.ts";

const DEFAULT_TIMEOUT_S = 30;
/** Proxies refuse longer ones, so a longer query goes in a POST. */
const LONGEST_URL = 4_000;

// Values are strings, since JSON has no NaN or infinity.
const NUMBER = /^(NaN|[+-]?Inf|-?\d+(\.\d+)?(e[+-]?\d+)?)$/;
const sample = z
  .tuple([z.number(), z.string().regex(NUMBER)])
  .transform(([, text]) => Number(text.replace("Inf", "Infinity")));

const answer = z.object({
  status: z.literal("success"),
  warnings: z.array(z.string()).nullish(),
  data: z.discriminatedUnion("resultType", [
    z.object({ resultType: z.literal("scalar"), result: sample }),
    z.object({ resultType: z.literal("vector"), result: z.array(z.object({ value: sample })).nullable() }),
    z.object({ resultType: z.literal("matrix"), result: z.array(z.object({ values: z.array(sample) })).nullable() }),
  ]),
});
const refusal = z.object({ status: z.literal("error"), error: z.string() });

function rangeOf({ start, end, step }: NonNullable<ProviderSpec<"prometheus">["rangeQuery"]>): Record<string, string> {
  const nowMs = Date.now();
  const seconds = (ms: number | undefined) => String(Number(ms) / 1000);
  return {
    start: seconds(evaluateTime(start, nowMs)),
    end: seconds(evaluateTime(end, nowMs)),
    step: seconds(parseDurationMs(step)),
  };
}

export async function readPrometheus(session: Session, prometheus: ProviderSpec<"prometheus">): Promise<Reading> {
  const { query, rangeQuery } = prometheus;
  const address = prometheus.address || session.settings.SLUICE_PROMETHEUS_ADDRESS;
  if (!address) throw new MeasurementError("the metric has no address, and SLUICE_PROMETHEUS_ADDRESS is not set");
  const path = rangeQuery ? "/api/v1/query_range" : "/api/v1/query";
  const fields = { query, ...(rangeQuery && rangeOf(rangeQuery)) };
  const url = urlUnder(address, path, fields);
  const request =
    url.length <= LONGEST_URL
      ? { url }
      : { url: urlUnder(address, path), method: "POST", headers: FORM, body: new URLSearchParams(fields).toString() };
  const timeoutMs = (prometheus.timeout || DEFAULT_TIMEOUT_S) * 1000;
  const response = await sendAuthenticated(session, prometheus, { ...request, timeoutMs });

  const refused = response.status >= 400 ? refusal.safeParse(parseJson(response.body)).data : undefined;
  const { data, warnings } = session.read("Prometheus", { ...response, body: refused?.error ?? response.body }, answer);
  const metadata = warnings?.length ? { warnings: session.excerpt(warnings.join("; ")) } : undefined;
  if (data.resultType === "scalar") return { result: data.result, metadata };
  return {
    result: (data.result ?? []).flatMap((series) => ("value" in series ? series.value : series.values)),
    metadata,
  };
}
