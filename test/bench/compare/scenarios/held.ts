// Releases that are held just before the act that is timed.
import { ANALYSIS_TEMPLATES } from "@sluice/resources";
import { blueGreen } from "../fleet.ts";

/** An old version is scaled down by a later release, and not by a timer that could go off during a measure. */
export const AWAITING_APPROVAL = blueGreen({
  autoPromotionEnabled: false,
  scaleDownDelaySeconds: 86_400,
  scaleDownDelayRevisionLimit: 1,
});

/** The new version has the traffic, and the old one stays at full size until the analysis has passed. */
export const UNDER_ANALYSIS = blueGreen({ postPromotionAnalysis: { templates: [{ templateName: "check" }] } });

export async function createAnalysis(client, apps, { url, initialDelay }) {
  const provider = { web: { url, jsonPath: "{$.errors}", timeoutSeconds: 120 } };
  const spec = { metrics: [{ name: "errors", initialDelay, successCondition: "result == 0", provider }] };
  for (const namespace of new Set(apps.map((app) => app.namespace)))
    await client.create(ANALYSIS_TEMPLATES, { metadata: { name: "check", namespace }, spec });
}

/** Gives the milliseconds from calling `act` until the watch shows what it should bring about. */
export async function timeUntil({ watch }, { app, version, what, holds }, act) {
  if (holds(watch.view(app, version))) throw new Error(`Version ${version} of ${app.name} was ${what} too early.`);
  const seen = watch.until(app, version, what, holds);
  const startMs = performance.now();
  const [seenMs] = await Promise.all([seen, act()]);
  return seenMs - startMs;
}

/** Starts a release, and gives the function that approves it and times the switch of its Service. */
export async function holdForApproval(run, app, version) {
  await run.contender.update(app, version);
  await run.watch.until(app, version, "paused", (view) => view.isHeld && view.isReady && view.isPreviewed);
  const approve = await run.contender.prepareApproval(app);
  return () => timeUntil(run, { app, version, what: "live", holds: ({ isLive }) => isLive }, approve);
}

/** Starts a release, and gives the function that times an act until the first version has the traffic back. */
export async function holdUnderAnalysis(run, app, version) {
  await run.contender.update(app, version);
  await run.watch.until(app, version, "live", ({ isLive }) => isLive);
  return (act) => timeUntil(run, { app, version: 1, what: "live again", holds: ({ isLive }) => isLive }, act);
}
