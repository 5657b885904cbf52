import { expect, test } from "vitest";
import { sample } from "../../test/sample-events.ts";
import { fold, noticeOfCard } from "./card.ts";
import { slackMessage } from "./message.ts";

const waiting = sample("promotion.waiting");
const approved = (actor) => sample("promotion.approved", { actor, comment: "ok" });
const early = approved("a");
const shown = (events) => noticeOfCard(events.reduce((card, event) => fold(card, event), undefined));
const approvalsIn = ({ lists }) => lists.find(({ label }) => label === "Approvals")?.items;

test.each([
  ["waits", [waiting], "Waiting for approval", undefined],
  ["keeps an approval given early", [approved("a"), waiting], "Waiting for approval", ["a: ok"]],
  [
    "counts a person once",
    [waiting, approved("a"), approved("b"), approved("a")],
    "Waiting for approval",
    ["b: ok", "a: ok"],
  ],
  [
    "drops a withdrawn approval",
    [waiting, approved("a"), sample("promotion.withdrawn", { actor: "a" })],
    "Waiting for approval",
    undefined,
  ],
  [
    "drops an approval that was withdrawn under another spelling",
    [waiting, approved("oidc:a"), sample("promotion.withdrawn", { actor: "a", withdrew: ["oidc:a"] })],
    "Waiting for approval",
    undefined,
  ],
  [
    "does not take back a withdrawn approval that a slower route brings again",
    [waiting, early, sample("promotion.withdrawn", { actor: "a" }), early],
    "Waiting for approval",
    undefined,
  ],
  [
    "is granted",
    [waiting, sample("promotion.granted", { override: false, approvals: [{ actor: "a" }] })],
    "Granted",
    ["a"],
  ],
  ["is overridden", [waiting, sample("promotion.granted")], "Override", undefined],
  ["is rejected", [waiting, sample("promotion.rejected")], "Rejected", undefined],
  ["fails", [waiting, sample("promotion.failed")], "Failed", undefined],
  ["expires", [waiting, sample("promotion.expired")], "Expired", undefined],
  ["stays ended", [waiting, sample("promotion.superseded"), waiting, approved("a")], "Superseded", undefined],
])("a card %s", (_story, events, heading, approvals) => {
  const notice = shown(events);
  expect(notice.title).toBe(`${heading}: shop/cart`);
  expect(approvalsIn(notice)).toEqual(approvals);
  expect(notice.toDecide).toBe(heading === "Waiting for approval" ? "9f2c41" : undefined);
  expect(notice.lists[0]).toEqual({ label: "Change", items: ["spec.containers[0].image: cart:1 → cart:2"] });
});

test("a button names the inconclusive runs that its message shows", () => {
  const analysis = ["passed", "inconclusive"].map((outcome) => ({
    run: "r",
    runUid: outcome,
    outcome,
    explanation: "",
  }));
  const { blocks } = slackMessage(shown([sample("promotion.waiting", { analysis })]), undefined, { buttons: true });
  expect(blocks.find(({ type }) => type === "actions").elements[0].value).toBe("9f2c41 inconclusive");
});
