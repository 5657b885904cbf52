import { POD_HASH_LABEL } from "@sluice/resources";
import { expect, test } from "vitest";
import { copyFor } from "./history.ts";

const [OWNER, OWN] = ["11111111-1111-4111-8111-111111111111", "22222222-2222-4222-8222-222222222222"];
const labels = { app: "specimen-00000", [POD_HASH_LABEL]: "7686d8b85" };
const original = {
  metadata: {
    name: "specimen-00000-7686d8b85",
    namespace: "specimen-0",
    uid: OWN,
    resourceVersion: "7",
    labels,
    annotations: { revision: "3", note: `${OWN} ${"ab".repeat(16)}` },
    ownerReferences: [{ name: "specimen-00000", uid: OWNER }],
  },
  spec: { replicas: 0, selector: { matchLabels: labels } },
};

test("a copy belongs to its own Rollout, and shares no hash, digest or UID with another", () => {
  const [one, other] = ["app-00001", "app-00002"].map((name) =>
    copyFor(original, { name, namespace: "app-0", uid: "u" }),
  );
  const hash = one.spec.selector.matchLabels[POD_HASH_LABEL];
  expect(one.metadata).toMatchObject({
    name: `app-00001-${hash}`,
    namespace: "app-0",
    labels: { app: "app-00001", [POD_HASH_LABEL]: hash },
    annotations: { revision: "3", note: expect.stringMatching(/^[-0-9a-f]{36} [0-9a-f]{32}$/) },
    ownerReferences: [{ name: "app-00001", uid: "u" }],
  });
  expect(JSON.stringify(one)).not.toMatch(/specimen|7686d8b85|22222222|abababab|resourceVersion/);
  for (const part of [hash, ...one.metadata.annotations.note.split(" ")])
    expect(JSON.stringify(other)).not.toContain(part);
});
