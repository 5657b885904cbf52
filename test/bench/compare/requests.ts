// Requests as the API server saw them, from its audit log.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";

/** Only this user's requests are logged, without their bodies. */
export const auditPolicy = (user) => ({
  apiVersion: "audit.k8s.io/v1",
  kind: "Policy",
  omitStages: ["RequestReceived"],
  rules: [{ level: "Metadata", users: [user] }, { level: "None" }],
});

function classOf(verb, resource) {
  if (verb === "watch") return "watches";
  if (resource === "leases") return "leases";
  if (verb === "get" || verb === "list") return "reads";
  if (resource === "events") return "events";
  // These are sent as creations, but store nothing.
  return resource.endsWith("reviews") ? "reviews" : "writes";
}

export function parseRequests(lines) {
  return lines.flatMap((line) => {
    const { stage, verb, objectRef, requestURI, responseStatus } = JSON.parse(line);
    // A watch is logged when it begins and again when it ends.
    if (verb === "watch" && stage !== "ResponseStarted") return [];
    const { resource = requestURI.split("?")[0], subresource, name = "" } = objectRef ?? {};
    const what = `${verb} ${resource}${subresource ? `/${subresource}` : ""}`;
    return { class: classOf(verb, resource), what, name, code: responseStatus?.code };
  });
}

/** Whether it is more than what a controller needs in order to stand by. */
export const isWork = (request) => request.class !== "watches" && request.class !== "leases";

/** Totals by class, and all work by verb and resource. A refused request counts too, and is listed with its code. */
export function tally(requests) {
  const totals = { writes: 0, events: 0, reviews: 0, reads: 0, leases: 0, watches: 0 };
  const detail = {};
  for (const request of requests) {
    totals[request.class]++;
    const key = request.code >= 400 ? `${request.what} (${request.code})` : request.what;
    if (isWork(request)) detail[key] = (detail[key] ?? 0) + 1;
  }
  return { ...totals, detail };
}

/** Gives a function that returns the requests logged since it was last called, or since now. */
export function followRequests(file) {
  let offset;
  function read() {
    const descriptor = openSync(file, "r");
    const { size } = fstatSync(descriptor);
    // From just before the end, so that a line which is half written is dropped whole.
    const isFirst = offset === undefined;
    offset ??= Math.max(0, size - 65_536);
    const bytes = Buffer.alloc(size - offset);
    readSync(descriptor, bytes, 0, bytes.length, offset);
    closeSync(descriptor);
    const end = bytes.lastIndexOf("\n") + 1;
    offset += end;
    return isFirst ? [] : parseRequests(bytes.toString("utf8", 0, end).split("\n").slice(0, -1));
  }
  read();
  return read;
}
