import { resolve } from "node:path";
import { parseArgs } from "node:util";

const SERVICES = ["watcher", "analysis-runner", "promotion-gate", "audit", "notifier", "app-sync"];

export const usage = (scenarios) => `npm run bench -- [options]

  --scenario NAME,...              ${scenarios.join(", ")} (default: all)
  --contender NAME,...             sluice, floor, or an outside controller's name (default: all)
  --controller-command NAME=LINE   An outside controller; repeatable. It finds the cluster through KUBECONFIG.
  --setup-command NAME=LINE        A faster way to run that controller, used only to set fleets up
  --crds FOLDER                    The CRDs of the outside controllers
  --runs N                         Runs of each scenario by each contender (default: 5)
  --rollouts N                     The size of the fleet; the x10 scenarios have ten times as many (default: 500)
  --out FOLDER                     Gets results.jsonl, to which runs are added, and the report (default: .bench)
  --report                         Run nothing: only report the results for that size of fleet
  --keep-logs                      Keep every process's log in that folder, as is done after a failure
  --cpu-prof SERVICE               Profile one of Sluice's services during each measure. Its results are not kept.`;

const FLAGS = {
  scenario: { type: "string", multiple: true },
  contender: { type: "string", multiple: true },
  "controller-command": { type: "string", multiple: true, default: [] },
  "setup-command": { type: "string", multiple: true, default: [] },
  crds: { type: "string" },
  runs: { type: "string", default: "5" },
  rollouts: { type: "string", default: "500" },
  out: { type: "string", default: ".bench" },
  report: { type: "boolean", default: false },
  "keep-logs": { type: "boolean", default: false },
  "cpu-prof": { type: "string" },
  help: { type: "boolean", default: false },
};

function chosen(flag, given, known) {
  const names = given?.flatMap((list) => list.split(",")) ?? known;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`--${flag} takes one of [${known.join(", ")}], not "${unknown}".`);
  return [...new Set(names)];
}

function namedLines(flag, given) {
  const lines = new Map();
  for (const text of given) {
    const [, name, line] = /^([a-z][a-z0-9-]*)=(.+)$/s.exec(text) ?? [];
    if (!name) throw new Error(`--${flag} takes NAME=LINE, with a name in lower case, not "${text}".`);
    if (["sluice", "floor", ...lines.keys()].includes(name)) throw new Error(`--${flag}: "${name}" is taken.`);
    lines.set(name, line);
  }
  return lines;
}

function count(flag, text) {
  if (!/^[1-9]\d{0,3}$/.test(text)) throw new Error(`--${flag} takes a whole number from 1 to 9999, not "${text}".`);
  return Number(text);
}

export function readOptions(args, scenarios) {
  const { values } = parseArgs({ args, options: FLAGS });
  const commands = namedLines("controller-command", values["controller-command"]);
  const setupCommands = namedLines("setup-command", values["setup-command"]);
  chosen("setup-command", [...setupCommands.keys()], [...commands.keys()]);
  if (commands.size > 0 && !values.crds) throw new Error("--controller-command needs --crds.");
  return {
    scenarios: chosen("scenario", values.scenario, scenarios),
    contenders: chosen("contender", values.contender, ["sluice", ...commands.keys(), "floor"]),
    commands,
    setupCommands,
    crds: values.crds,
    runs: count("runs", values.runs),
    rollouts: count("rollouts", values.rollouts),
    out: resolve(values.out),
    onlyReport: values.report,
    keepLogs: values["keep-logs"],
    profiled: values["cpu-prof"] && chosen("cpu-prof", [values["cpu-prof"]], SERVICES)[0],
    help: values.help,
  };
}
