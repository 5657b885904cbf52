import { closest } from "fastest-levenshtein";
import { checkSelector } from "../label-selector.ts";
import { type Parsed, type Problem, parseWith, problem, under } from "../problems.ts";
import { type ChannelSpec, channelSpec } from "./spec.ts";

/** A pattern is `*` or `noun.verb`, either part of which may be `*`. */
export function matchesEvent(pattern: string, name: string): boolean {
  const [noun, verb] = name.split(".");
  return ["*", "*.*", `${noun}.*`, `*.${verb}`, name].includes(pattern);
}

function checkDestination({ type, urlFrom, slackChannel, signingSecretFrom }: ChannelSpec): Problem[] {
  const problems: Problem[] = [];
  if (slackChannel && type !== "slack") {
    problems.push(problem("invalid", ["slackChannel"], `has no meaning for the type ${type}. Remove it.`));
  } else if (slackChannel && urlFrom) {
    problems.push(problem("invalid", ["slackChannel"], "cannot be set with urlFrom. Remove one of them."));
  } else if (!slackChannel && !urlFrom) {
    problems.push(problem("required", ["urlFrom"], "is required. Name the Secret and the key that hold the URL."));
  }
  if (signingSecretFrom && type !== "webhook") {
    problems.push(problem("invalid", ["signingSecretFrom"], `has no meaning for the type ${type}. Remove it.`));
  }
  return problems;
}

/** A pattern that matches nothing would leave a channel silent without saying so. */
const checkEvents = ({ events = [] }: ChannelSpec, names: string[]): Problem[] =>
  events.flatMap((pattern, index) => {
    if (names.some((name) => matchesEvent(pattern, name))) return [];
    const meant = closest(pattern, [...names, ...names.map((name) => name.replace(/\..*/, ".*"))]);
    return problem(
      "invalid",
      ["events", index],
      `"${pattern}" matches no event that is sent. Did you mean "${meant}"?`,
    );
  });

/** `eventNames` are the events that a channel can hear. */
export function readChannel(channel: { spec?: unknown }, eventNames: string[]): Parsed<ChannelSpec> {
  const parsed = parseWith(channelSpec, channel.spec, ["spec"]);
  if (!parsed.value) return parsed;
  const problems = [
    ...checkDestination(parsed.value),
    ...checkEvents(parsed.value, eventNames),
    ...checkSelector("selector", parsed.value.selector),
  ];
  return problems.length > 0 ? { problems: under(["spec"], problems) } : parsed;
}
