import { type CloudEvent, isFromCluster, nameOf } from "./envelope.ts";
import { EVENTS } from "./topology.ts";

/** Kubernetes names may hold dots, which part a subject, but never underscores. */
export const escapeToken = (name: string): string => name.replace(/[^a-zA-Z0-9-]/g, "_") || "_";

/** `sluice.<cluster>.<speaker>.<namespace>.<name>.<noun>.<verb>`. The speaker is `cluster` or `central`. */
export function subjectOf(event: CloudEvent, prefix = EVENTS.prefix): string {
  const { cluster, namespace } = event.data;
  const speaker = isFromCluster(event.source, cluster) ? "cluster" : "central";
  const name = event.subject.slice(event.subject.indexOf("/") + 1);
  return [prefix, ...[cluster, speaker, namespace, name].map(escapeToken), nameOf(event)].join(".");
}

type Filter = { cluster?: string; speaker?: "cluster" | "central" | "*"; name?: string };

/** Matches events by cluster, speaker and name. A part that is left out, or is `*`, matches any. */
export const subjectFilter = ({ cluster = "*", speaker = "*", name = "*.*" }: Filter = {}): string =>
  `${EVENTS.prefix}.${cluster}.${speaker}.*.*.${name}`;
