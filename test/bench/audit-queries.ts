// How long first pages and reports take, in histories of several sizes.
import { randomInt } from "node:crypto";
import { APPROVERS, identityOf, NAMESPACES, promotionOf, RELEASE_EVERY_MS, START_MS } from "./audit-history.ts";
import { startAudit } from "./audit-stack.ts";

const SAMPLES = Number(process.env.SAMPLES ?? 100);
const WARM_UPS = 10;
const DAY_MS = 86_400_000;

type Audit = Awaited<ReturnType<typeof startAudit>>;
type Sample = { ms: number; events: number | undefined };

/** Requests about one release. */
function requestsAbout(release: number): Record<string, [call: string, body: object]> {
  const { namespace, rollout, revision, images } = identityOf(release);
  const namespaces = [namespace];
  const actor = `approver-${release % APPROVERS}`;
  const type = "dev.sluice.rollout.aborted";
  const untilMs = START_MS + (release + 1) * RELEASE_EVERY_MS;
  const period = { sinceMs: untilMs - DAY_MS, untilMs };
  const some = Array.from({ length: 10 }, (_, index) => `team-${(release + index) % NAMESPACES}`);
  const filters = {
    none: {},
    namespace: { namespaces },
    "ten namespaces": { namespaces: some },
    rollout: { rollout },
    "namespace, rollout": { namespaces, rollout },
    "rollout, revision": { rollout, revision },
    promotion: { promotion: promotionOf(release) },
    image: { image: images[0] },
    "image repository": { image: `registry.example/${rollout}` },
    actor: { actor },
    "actor with no events": { actor: "nobody" },
    type: { type },
    "since, until": period,
    "namespace, actor": { namespaces, actor },
    "namespace, type": { namespaces, type },
    "ten namespaces, type": { namespaces: some, type },
    "namespace, rollout, type": { namespaces, rollout, type },
  };
  return {
    "(one row, as a baseline)": ["events", { limit: 1 }],
    ...Object.fromEntries(Object.entries(filters).map(([name, each]) => [name, ["events", { ...each, limit: 100 }]])),
    "(live in a namespace)": ["live", { namespaces, atMs: untilMs, limit: 100 }],
    "(evidence)": ["evidence", { namespace, rollout, revision }],
    "(30 days of a namespace)": ["statistics", { namespaces, sinceMs: untilMs - 30 * DAY_MS, untilMs }],
  };
}

async function sample(audit: Audit, name: string, more: object = {}): Promise<Sample> {
  const [call, body] = requestsAbout(randomInt(audit.releases))[name] ?? ["", {}];
  const startMs = performance.now();
  const text = await audit.call(call, { cluster: "local", ...body, ...more });
  return { ms: performance.now() - startMs, events: call === "events" ? JSON.parse(text).items.length : undefined };
}

const percentile = (values: number[], percent: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil((percent * values.length) / 100) - 1] ?? Number.NaN;

function summarise(samples: Sample[]) {
  const times = samples.map(({ ms }) => ms);
  const sizes = samples.flatMap(({ events }) => events ?? []);
  const [p50, p95] = [percentile(times, 50), percentile(times, 95)];
  return { p95, text: `${p50.toFixed(1)} / ${p95.toFixed(1)}${sizes.length > 0 ? ` (${percentile(sizes, 50)})` : ""}` };
}

/**
 * The two take turns request by request, so that whatever else the machine does slows them alike. Where the small
 * history has too few events to fill a page, the large one is also asked for a page of just that many.
 */
async function compare(name: string, small: Audit, large: Audit) {
  const turns: Record<"small" | "large" | "alike", Sample>[] = [];
  for (let turn = -WARM_UPS; turn < SAMPLES; turn++) {
    const [inSmall, inLarge] = [await sample(small, name), await sample(large, name)];
    const { events: limit = 0 } = inSmall;
    const alike = limit > 0 && limit < (inLarge.events ?? 0) ? await sample(large, name, { limit }) : inLarge;
    if (turn >= 0) turns.push({ small: inSmall, large: inLarge, alike });
  }
  const summaryOf = (which: keyof (typeof turns)[number]) => summarise(turns.map((turn) => turn[which]));
  const [inSmall, inLarge, alike] = [summaryOf("small"), summaryOf("large"), summaryOf("alike")];
  const ratioOf = ({ p95 }: { p95: number }) => Number((p95 / inSmall.p95).toFixed(2));
  return {
    [`${small.events / 1e6}M`]: inSmall.text,
    [`${large.events / 1e6}M`]: inLarge.text,
    "p95 ratio": ratioOf(inLarge),
    ...(turns.some((turn) => turn.alike !== turn.large) && {
      "as many events": alike.text,
      "its ratio": ratioOf(alike),
    }),
  };
}

export async function measureQueries(smallFolder: string, largeFolder: string): Promise<void> {
  const [small, large] = [await startAudit(smallFolder), await startAudit(largeFolder)];
  const results: Record<string, object> = {};
  for (const name of Object.keys(requestsAbout(0))) results[name] = await compare(name, small, large);
  console.log(`p50 / p95 in ms of ${SAMPLES} requests (median events on the page)`);
  console.table(results);
}
