import { ALL_MEASURES, contendersIn, machinesIn, runsOf, spreadIn } from "./measures.ts";
import { figure, spreadOf } from "./statistics.ts";
import { verdicts } from "./targets.ts";

const BURSTS = ["blue-green", "canary", "blue-green-x10"];

function table(head, rows) {
  if (rows.length === 0) return "";
  const line = (cells) => `| ${cells.join(" | ")} |`;
  return [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n");
}

function cell(spread) {
  if (!spread) return "";
  const [median, least, most] = [spread.median, spread.least, spread.most].map(figure);
  return `${median} (${least === most ? "" : `${least} to ${most}, `}n=${spread.values.length})`;
}

/** A row for each key of the record that `partsOf` gives for a run. A key that a run lacks counts as zero there. */
function breakdown(results, title, scenario, partsOf) {
  const contenders = contendersIn(results);
  const columns = contenders.map((contender) => runsOf(results, scenario, contender).map(partsOf));
  const keys = [...new Set(columns.flat().flatMap(Object.keys))].sort();
  const medianOf = (runs, key) =>
    runs.some((parts) => key in parts) ? figure(spreadOf(runs.map((parts) => parts[key] ?? 0)).median) : "";
  const rows = keys.map((key) => [key, ...columns.map((runs) => medianOf(runs, key))]);
  return table([`${scenario}: ${title}`, ...contenders], rows);
}

const perRelease = ({ requests, releases }) =>
  Object.fromEntries(Object.entries(requests.detail).map(([what, count]) => [what, count / releases]));

/** The report in Markdown, for the results of one size of fleet. */
export function tables(results) {
  const contenders = contendersIn(results);
  const figures = ALL_MEASURES.map((measure) => [
    measure.label,
    ...contenders.map((contender) => cell(spreadIn(results, measure, contender))),
  ]).filter(([, ...cells]) => cells.some(Boolean));
  const judged = verdicts(results).map(({ label, value, target, met }) =>
    met === undefined ? [label, "", target, "not measured"] : [label, figure(value), target, met ? "met" : "MISSED"],
  );
  const failures = results.filter(({ failure }) => failure);
  const machines = machinesIn(results).map(({ machine, scenarios }) => `- On ${machine}: ${scenarios.join(", ")}.`);
  const sections = [
    `${results[0].rollouts} Rollouts, and ten times as many for x10. A verdict needs all its runs from one machine.`,
    machines.join("\n"),
    table(["median (range, runs)", ...contenders], figures),
    table(["Sluice", "figure", "target", "verdict"], judged),
    ...BURSTS.flatMap((scenario) => [
      breakdown(results, "CPU seconds", scenario, (run) => run.cpuSeconds),
      breakdown(results, "requests per release", scenario, perRelease),
    ]),
    breakdown(results, "requests", "idle", (run) => run.requests.detail),
    breakdown(results, "MiB", "restart-x10", (run) => run.memoryMiB),
    failures.map(({ contender, scenario, failure }) => `- ${contender} FAILED in ${scenario}: ${failure}`).join("\n"),
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}
