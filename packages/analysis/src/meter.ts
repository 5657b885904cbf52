import { Outbound } from "@sluice/outbound";
import type { Argument, Measurement, Metric } from "@sluice/resources";
import { MeasurementError, maskedMetric, type ReadSecret, resolveMetric } from "./arguments.ts";
import { grade, type Reading } from "./grade.ts";
import { readCloudWatch } from "./providers/cloud-watch.ts";
import { Credentials } from "./providers/credentials.ts";
import { readDatadog } from "./providers/datadog.ts";
import { readNewRelic } from "./providers/new-relic.ts";
import { readPrometheus } from "./providers/prometheus.ts";
import { Session } from "./providers/session.ts";
import type { ProviderSettings } from "./providers/settings.ts";
import { readWeb } from "./providers/web.ts";
import { clip, mask, presentable } from "./text.ts";

type MeterRequest = { source: Metric; args: Argument[]; readSecret: ReadSecret; signal?: AbortSignal };

function read(
  session: Session,
  { web, prometheus, datadog, newRelic, cloudWatch }: Metric["provider"],
): Promise<Reading> {
  if (web) return readWeb(session, web);
  if (prometheus) return readPrometheus(session, prometheus);
  if (datadog) return readDatadog(session, datadog);
  if (newRelic) return readNewRelic(session, newRelic);
  if (cloudWatch) return readCloudWatch(session, cloudWatch);
  throw new MeasurementError("a job is measured only in a cluster");
}

const shownMetadata = ({ metadata }: Reading, { secrets }: Session) =>
  metadata && Object.fromEntries(Object.entries(metadata).map(([key, text]) => [key, clip(mask(text, secrets))]));

/** Takes measurements from the providers that answer over HTTP. Keep one per process: it holds connections and tokens. */
export class Meter {
  readonly #shared: { outbound: Outbound; settings: ProviderSettings; credentials: Credentials };

  constructor(settings: ProviderSettings) {
    this.#shared = { outbound: new Outbound(settings), settings, credentials: new Credentials() };
  }

  /** Never throws: whatever goes wrong is an Error measurement that names the cause and holds no secret. */
  async measure({ source, args, readSecret, signal }: MeterRequest): Promise<Measurement> {
    const startedAt = new Date().toISOString();
    const session = new Session({ ...this.#shared, readSecret, signal });
    let measurement: Measurement;
    try {
      const { metric, secrets } = await resolveMetric(source, args, readSecret);
      session.secrets.push(...secrets);
      const reading = await read(session, metric.provider);
      const shown = secrets.length > 0 ? maskedMetric(source, args) : metric;
      measurement = {
        ...grade(metric, reading, { shown, secrets: session.secrets }),
        metadata: shownMetadata(reading, session),
      };
    } catch (error) {
      measurement = { phase: "Error", message: error instanceof Error ? error.message : String(error) };
    }
    return presentable({ ...measurement, startedAt, finishedAt: new Date().toISOString() }, session.secrets);
  }

  close(): Promise<void> {
    return this.#shared.outbound.close();
  }
}
