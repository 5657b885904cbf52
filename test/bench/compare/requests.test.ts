import { appendFileSync, mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { followRequests, parseRequests, tally } from "./requests.ts";

const line = (verb, resource, { code = 200, stage = "ResponseComplete", ...ref } = {}) =>
  JSON.stringify({ stage, verb, objectRef: { resource, ...ref }, requestURI: "/", responseStatus: { code } });

test("Events, Leases, reviews and watches are counted apart from writes and reads", () => {
  const lines = [
    line("patch", "rollouts", { subresource: "status" }),
    line("patch", "rollouts", { subresource: "status", code: 409 }),
    line("delete", "replicasets"),
    line("create", "events"),
    line("create", "tokenreviews"),
    line("get", "leases"),
    line("update", "leases"),
    line("list", "services"),
    line("watch", "services", { stage: "ResponseStarted" }),
    line("watch", "services"),
    JSON.stringify({ stage: "ResponseComplete", verb: "get", requestURI: "/version?timeout=32s" }),
  ];
  expect(tally(parseRequests(lines))).toEqual({
    writes: 3,
    events: 1,
    reviews: 1,
    reads: 2,
    leases: 2,
    watches: 1,
    detail: {
      "patch rollouts/status": 1,
      "patch rollouts/status (409)": 1,
      "delete replicasets": 1,
      "create events": 1,
      "create tokenreviews": 1,
      "list services": 1,
      "get /version": 1,
    },
  });
});

test("the log is followed from now, and a line that is half written counts once, when it is whole", () => {
  using folder = mkdtempDisposableSync(join(tmpdir(), "sluice-requests-"));
  const file = join(folder.path, "requests.log");
  const late = `${line("create", "replicasets", { name: "é" })}\n`;
  writeFileSync(file, `${line("get", "pods")}\n`.repeat(1000) + late.slice(0, 20));
  const newRequests = followRequests(file);
  expect(newRequests()).toEqual([]);
  appendFileSync(file, late.slice(20));
  expect(newRequests()).toMatchObject([{ what: "create replicasets", name: "é" }]);
  expect(newRequests()).toEqual([]);
});
