// An event of the history as a line of a timeline. It may be of a later release, so no field is taken for granted.
import type { CloudEvent, EventName } from "@sluice/events";
import { applicationLink, promotionLink, rolloutLink } from "./links.ts";
import { capitalized, type Tone, toneOf } from "./words.ts";

/** Any other is titled by its name. */
export const TITLES: Partial<Record<EventName, string>> = {
  "rollout.updated": "New revision",
  "promotion.waiting": "Waiting for approval",
  "promotion.approved": "Approved",
  "promotion.withdrawn": "Approval withdrawn",
  "promotion.granted": "Gate opened",
  "promotion.rejected": "Rejected",
  "promotion.overridden": "Glass broken",
  "promotion.refused": "Attempt refused",
  "promotion.failed": "Promotion failed",
  "promotion.expired": "Promotion expired",
  "rollout.promoted": "Traffic switched",
  "rollout.completed": "Release completed",
  "rollout.aborted": "Release aborted",
  "rollout.bypassed": "Gate bypassed",
  "analysis.completed": "Analysis ended",
  "command.requested": "Command given",
  "drift.repaired": "Drift repaired",
  "sync.succeeded": "Sync succeeded",
  "sync.failed": "Sync failed",
};

const nameOf = ({ type }: CloudEvent) => type.replace(/^dev\.sluice\./, "");

/** What the services say to each other on the way to a decision. */
export const isRoutine = (event: CloudEvent): boolean =>
  /^(promotion\.(requested|opened)|analysis\.(requested|measured|passing))$/.test(nameOf(event));

const textOf = (value: unknown): string | undefined =>
  [value]
    .flat()
    .filter((each) => typeof each === "string")
    .join(" ") || undefined;

type Entry = {
  title: string;
  tone: Tone;
  subject: string;
  link: string | undefined;
  detail: string | undefined;
  comment: string | undefined;
};

export function entryOf(event: CloudEvent): Entry {
  const { data } = event;
  const { cluster, namespace, rollout } = data;
  const [name, id, application] = [nameOf(event), textOf(data.promotionId), textOf(data.application)];
  const restored =
    textOf(data.restored) && `${textOf(data.kind)} ${textOf(data.name)}: back to ${textOf(data.restored)}`;
  const details = [data.reason, data.explanation, data.waitingFor, data.problems, restored, data.message, data.images];
  const links = [
    id && promotionLink(id),
    rollout && rolloutLink({ cluster, namespace, name: rollout }),
    application && applicationLink({ cluster, namespace, name: application }),
  ];
  const command = textOf(data.command);
  const title = TITLES[name as EventName] ?? capitalized(name.replace(".", " "));
  return {
    title: command ? `${title}: ${command}` : title,
    tone: toneOf(textOf(data.phase) ?? name.slice(name.indexOf(".") + 1)),
    subject: typeof data.revision === "number" ? `${event.subject}, revision ${data.revision}` : event.subject,
    link: links.find(Boolean),
    detail: details.map(textOf).find(Boolean),
    comment: textOf(data.comment),
  };
}
