import { type CloudEvent, isKnown, nameOf, parseEvent, systemActor } from "@sluice/events";
import { heading, placeOf, spansClusters, table } from "../terminal/table.ts";
import { type Style, toSeconds } from "../terminal/text.ts";

const STYLES: [RegExp, Style][] = [
  [/\.(granted|approved|promoted)$/, "green"],
  [/\.(aborted|failed|rejected|refused|expired|invalid|overridden|bypassed)$/, "red"],
  [/\.(waiting|paused|prevented|repaired|adopted)$/, "yellow"],
];

function detailOf(event: CloudEvent): string {
  if (!isKnown(event)) return "";
  const { type, data } = event;
  if ("command" in data)
    return [data.command, "reason" in data ? data.reason : data.comment].filter(Boolean).join(": ");
  if ("comment" in data && data.comment) return JSON.stringify(data.comment);
  if (type === "dev.sluice.promotion.granted")
    return `${data.gate}${data.override ? ", by override" : ""}: ${data.reason}`;
  if (type === "dev.sluice.drift.repaired") return `${data.kind} ${data.name}: ${data.found} → ${data.restored}`;
  if (type === "dev.sluice.drift.prevented") return `${data.kind} ${data.name}: kept ${data.kept}`;
  if ("problems" in data) return data.problems.join(" ");
  if ("reason" in data) return data.reason;
  if ("waitingFor" in data) return [`${data.gate}:`, ...data.waitingFor].join(" ").replace(/:$/, "");
  if ("explanation" in data) return `${data.phase}: ${data.explanation}`;
  if ("run" in data) return data.run;
  return "gate" in data ? data.gate : "images" in data ? data.images.join(", ") : "";
}

/** An event of a later release may not have the shape that this one knows. */
function readableDetailOf(event: CloudEvent): string {
  try {
    return detailOf(parseEvent(event));
  } catch {
    return "";
  }
}

/** Takes events newest first, as the API gives them, and shows them oldest first, as a log reads. */
export function historyTable(events: CloudEvent[], show: { namespaces: boolean; width?: number }): string[] {
  const showsClusters = spansClusters(events.map(({ data }) => data));
  const rows = events.toReversed().map((event) => {
    const { cluster, namespace, application, revision } = event.data;
    const rollout = event.data.rollout ?? (typeof application === "string" ? application : "-");
    const actor = event.actor ?? "-";
    return [
      { text: toSeconds(event.time), style: "dim" as const },
      placeOf(showsClusters && cluster, show.namespaces && namespace, rollout),
      typeof revision === "number" ? String(revision) : "-",
      { text: nameOf(event), style: STYLES.find(([pattern]) => pattern.test(event.type))?.[1] },
      actor.startsWith(systemActor(""))
        ? { text: "(sluice)", style: "dim" as const }
        : { text: actor, style: "bold" as const },
      readableDetailOf(event),
    ];
  });
  return table([heading("TIME", "ROLLOUT", "REV", "EVENT", "BY", "DETAIL"), ...rows], show.width);
}
