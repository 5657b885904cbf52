import { startSlackStandIn } from "@sluice/local-stack/slack";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { sample } from "../../test/sample-events.ts";
import { isNoteworthy, noticeFor } from "../notice.ts";
import { slackMessage } from "./message.ts";
import { literal } from "./text.ts";

const render = (name, changes, publicUrl) => slackMessage(noticeFor(sample(name, changes)), publicUrl);
const textObjects = ({ blocks }) => blocks.flatMap((block) => block.elements ?? block.text);
const lines = (message) => textObjects(message).map(({ text }) => text);
const approver = { actor: "approver@example.com" };

const SENTENCES = [
  ["promotion.waiting", {}, "Sluice has revision 2 of shop/cart waiting for approval at the cutover gate."],
  ["promotion.approved", approver, "approver@example.com approved revision 2 of shop/cart at the cutover gate."],
  [
    "promotion.rejected",
    { ...approver, gate: "step-1" },
    "approver@example.com rejected revision 2 of shop/cart at step-1.",
  ],
  [
    "promotion.granted",
    { actor: undefined },
    "An unidentified client used an override to let revision 2 of shop/cart pass at the cutover gate.",
  ],
  [
    "promotion.withdrawn",
    approver,
    "approver@example.com withdrew their approval of revision 2 of shop/cart at the cutover gate.",
  ],
  [
    "promotion.expiring",
    { expiresAt: "2030-01-31T09:30:00.000Z" },
    "Sluice will abort revision 2 of shop/cart at 2030-01-31 09:30 UTC unless it is approved.",
  ],
  ["promotion.expired", {}, "The time to approve revision 2 of shop/cart at the cutover gate has run out."],
  [
    "rollout.adopted",
    { bypass: true },
    "Sluice adopted revision 2 of shop/cart as it found it, and its policy did not judge what is live.",
  ],
  [
    "rollout.retried",
    approver,
    "Sluice recorded rollout.retried for revision 2 of shop/cart, by approver@example.com.",
  ],
  ["rollout.promoted", {}, "Sluice promoted revision 2 of shop/cart, which now takes all live traffic."],
  ["rollout.aborted", {}, "Sluice aborted revision 2 of shop/cart: smoke-test failed."],
  [
    "rollout.aborted",
    { actor: undefined, cause: "user", reason: "Asked to." },
    "An unidentified client aborted revision 2 of shop/cart: Asked to.",
  ],
  ["rollout.invalid", {}, "Sluice found the spec of shop/cart invalid, and releases nothing until it is mended."],
];

test.each(SENTENCES)("%s is a sentence", (name, changes, sentence) => {
  expect(render(name, changes).text).toBe(sentence);
});

test("routine events make no message", () => {
  expect(isNoteworthy(sample("promotion.granted", { override: false }))).toBe(false);
  expect(isNoteworthy(sample("rollout.adopted"))).toBe(false);
  expect(isNoteworthy(sample("promotion.opened"))).toBe(false);
});

test("a waiting promotion shows the change, the wait and the commands, but no value that may be a secret", () => {
  const diff = [
    { path: "spec.containers[0].env[0].value", from: "old-password", to: "new-password" },
    { path: "spec.containers[1]", to: '{"env":[{"value":"password"}]}' },
    { path: "spec.containers[0].image", from: "cart:1", to: "cart:2" },
    { path: "spec.priority", from: "1" },
  ];
  expect(lines(render("promotion.waiting", { diff, timeMs: 0 }, "https://sluice.example.com"))).toEqual([
    "Waiting for approval: shop/cart",
    "Sluice has revision 2 of shop/cart waiting for approval at the cutover gate.",
    "*Change*",
    [
      "• spec.containers[0].image: cart:1 → cart:2",
      "• spec.containers[0].env[0].value: changed",
      "• spec.containers[1]: added",
      "• spec.priority: removed",
    ].join("\n"),
    "*Waiting for*",
    "Waiting for 1 approval.",
    "<https://sluice.example.com/promotions/9f2c41|Open in Sluice>",
    "*To decide*",
    "`sluice approve 9f2c41 --server https://sluice.example.com`\n`sluice reject 9f2c41 --server https://sluice.example.com`",
    "Cluster local",
    "Promotion 9f2c41",
    "1970-01-01 00:00 UTC",
  ]);
});

test("the author and the analysis are shown, and the commit as self-declared", () => {
  const analysis = [{ run: "smoke", outcome: "passed", explanation: "All 3 measurements passed." }];
  const message = render("promotion.waiting", { author: "developer", commit: { id: "a1b2", author: "Dev" }, analysis });
  expect(lines(message).slice(4, 10)).toEqual([
    "*Author*",
    "developer",
    "*Commit (self-declared, not verified)*",
    "a1b2 by Dev",
    "*Analysis*",
    "smoke: passed. All 3 measurements passed.",
  ]);
});

test("breaking glass calls the channel", () => {
  expect(lines(render("promotion.granted", { ...approver, brokeGlass: true, reason: "Outage." })).slice(0, 5)).toEqual([
    "🚨 BREAK GLASS: shop/cart",
    expect.stringContaining("<!here>"),
    "approver@example.com broke glass to let revision 2 of shop/cart pass at the cutover gate.",
    "*Reason*",
    "Outage.",
  ]);
});

test.each([
  ["<!channel> & co", 99, "&lt;!channel&gt; &amp; co"],
  ["@here, see https://a.example in #ops", 99, "@\u200bhere, see https:\u200b//a.example in #\u200bops"],
  ["cart@sha256:ab", 99, "cart@sha256:ab"],
  ["ok\nApproved\u202e!", 99, "ok Approved !"],
  ["ab<cd", 6, "ab…"],
  ["ab😀cd", 4, "ab…"],
  [" ", 9, "-"],
])("%j in %i characters is %j", (text, max, expected) => {
  expect(literal(text, max)).toBe(expected);
});

test("whatever users write, Slack takes the message and it pings, links and formats nothing", async () => {
  const slack = await startSlackStandIn();
  onTestFinished(() => slack.stop());
  const markup = ["<!channel>", "<@U1>", "@here", "<https://a.example|b>", "*x*", "`", "&", "😀", "\n", "\ud800"];
  const text = fc
    .tuple(fc.array(fc.oneof(fc.constantFrom(...markup), fc.string()), { maxLength: 4 }), fc.constantFrom(1, 1, 3_000))
    .map(([parts, times]) => parts.join("").repeat(times));
  const texts = fc.array(text, { maxLength: 12 });
  const changes = fc.record({
    ...Object.fromEntries(
      ["actor", "author", "rollout", "comment", "reason", "rollback"].map((field) => [field, text]),
    ),
    ...Object.fromEntries(["images", "waitingFor", "problems"].map((field) => [field, texts])),
    promotionId: text.map((id) => `<${id}`),
    diff: fc.array(fc.record({ path: text, from: text, to: text }), { maxLength: 12 }),
  });

  const property = fc.asyncProperty(fc.constantFrom(...SENTENCES), changes, async ([name, own], given) => {
    const message = render(name, { ...own, ...given });
    const body = JSON.stringify(message);
    await fetch(slack.url, { method: "POST", body }).then((answer) => answer.text());
    expect(slack.requests.at(-1).problem).toBeUndefined();
    expect(message.mrkdwn).toBe(false);
    expect(body).not.toMatch(/[<>]|@here|:\/\/|&(?!amp;|lt;|gt;)/);
    const formatted = textObjects(message).filter(({ type }) => type === "mrkdwn");
    for (const each of formatted) expect(each.text).toMatch(/^\*[A-Z][a-z ]+\*$/);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
  expect(slack.messages).toHaveLength(150);
});

test.each([
  ["promotion.waiting", {}, "https://example.com/sluice/", ["https://example.com/sluice/promotions/9f2c41"]],
  ["rollout.aborted", { promotionId: undefined }, "http://gate:8080", ["http://gate:8080/rollouts/local/shop/cart"]],
  ["promotion.waiting", { promotionId: "x|y> <!here" }, "https://example.com", []],
  ["promotion.waiting", {}, undefined, []],
])("%s with %j and the address %s links to %j", (name, changes, publicUrl, links) => {
  const found = lines(render(name, changes, publicUrl)).flatMap(
    (line) => /^<(.*)\|Open in Sluice>$/.exec(line)?.[1] ?? [],
  );
  expect(found).toEqual(links);
});

test("a bypass calls everyone, as broken glass does", () => {
  expect(lines(render("rollout.bypassed")).slice(0, 3)).toEqual([
    "🚨 Gate bypassed: shop/cart",
    expect.stringContaining("<!here>"),
    "The controller took revision 2 of shop/cart past a gate that had not opened.",
  ]);
});
