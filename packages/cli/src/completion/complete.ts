// What may stand at the end of a command line, by the commands' own declarations.
import type { Argument, Option } from "commander";
import { type TargetOptions, targetOptions } from "../options.ts";
import { commandFirst, program } from "../program.ts";

export type Choice = { value: string; description?: string };
/** Names that only a cluster, a gate or a kubeconfig can tell. */
export type Lookup = "rollout" | "application" | "namespace" | "context" | "cluster";
type Wanted = {
  choices?: Choice[];
  lookup?: Lookup;
  files?: boolean;
  /** What stands before the choice in its word, such as `--namespace=`. */
  lead?: string;
  /** The flags so far, so that names come from where the command would look. */
  options: TargetOptions;
};

const PATHS = /<(file|folder|path|template)\b/;
const LOOKUPS: Lookup[] = ["rollout", "application", "namespace", "context", "cluster"];

function valuesOf(declared: Option | Argument | undefined): Omit<Wanted, "options"> {
  if (!declared) return {};
  if (declared.argChoices) return { choices: declared.argChoices.map((value) => ({ value })) };
  if (PATHS.test("flags" in declared ? declared.flags : `<${declared.name()}`)) return { files: true };
  return { lookup: LOOKUPS.find((name) => name === declared.name().split("|")[0]) };
}

const optionIn = (options: readonly Option[], flag: string) =>
  options.find(({ short, long }) => [short, long].includes(flag));

/** The last word is the one that is being typed, and may be empty. */
export function wantedAfter(line: string[]): Wanted {
  const typed = line.at(-1) ?? "";
  const words = commandFirst([...line.slice(0, -1), ""]).slice(0, -1);
  const options: Record<string, string | undefined> = {};
  let command = program;
  let position = 0;
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, flag = "", attached] = /^(--[^=]*|-.)=?(.+)?/s.exec(word) ?? [];
    const option = optionIn(command.commands.length > 0 ? targetOptions() : command.options, flag);
    const subcommand = command.commands.find((each) => each.name() === word);
    if (option?.required && attached === undefined && words.length === 0) return { ...valuesOf(option), options };
    if (option?.required) options[option.attributeName()] = attached ?? words.shift();
    else if (subcommand) command = subcommand;
    else if (!flag && !(command === program && word === "help")) position++;
  }

  const help = command.createHelp();
  const [, flag] = /^(--[^=]+)=/.exec(typed) ?? [];
  if (flag) return { ...valuesOf(optionIn(command.options, flag)), lead: `${flag}=`, options };
  if (typed.startsWith("-")) {
    const choices = help.visibleOptions(command).map(({ long = "", description }) => ({ value: long, description }));
    return { choices, options };
  }
  if (command.commands.length > 0 && position === 0) {
    return {
      choices: command.commands.map((each) => ({ value: each.name(), description: each.description() })),
      options,
    };
  }
  const last = command.registeredArguments.at(-1);
  return { ...valuesOf(command.registeredArguments[position] ?? (last?.variadic ? last : undefined)), options };
}
