// Sluice, other controllers and no controller, side by side: npm run bench -- --help. The method is in docs/performance.md.
import { appendFileSync, mkdirSync } from "node:fs";
import { cpus, loadavg, totalmem } from "node:os";
import { join } from "node:path";
import { readOptions, usage } from "./options.ts";
import { FLOOR_SCENARIOS, SCENARIOS, STAGES } from "./scenarios/index.ts";
import { schedule } from "./schedule.ts";
import { runStage } from "./stage.ts";

function optionsOrExit() {
  try {
    const options = readOptions(process.argv.slice(2), SCENARIOS);
    if (!options.help) return options;
    console.log(usage(SCENARIOS));
    return process.exit(0);
  } catch (error) {
    console.error(`${error.message} See --help.`);
    return process.exit(2);
  }
}

const options = optionsOrExit();
const { rollouts, out } = options;
const resultsFile = join(out, "results.jsonl");
const machine = `${cpus().length} cores (${cpus()[0].model}), ${Math.round(totalmem() / 2 ** 30)} GiB`;
const rounded = (_key, value) => (typeof value === "number" ? Number(value.toFixed(2)) : value);
const withoutSamples = (key, value) => (Array.isArray(value) ? `${value.length} samples` : rounded(key, value));

mkdirSync(out, { recursive: true });
for (const turn of options.onlyReport ? [] : schedule(STAGES, FLOOR_SCENARIOS, options)) {
  const { contender } = turn;
  const startMs = performance.now();
  const say = (line) => console.error(`${contender}, ${Math.round((performance.now() - startMs) / 1000)} s: ${line}`);
  const loadBefore = loadavg()[0];
  try {
    for await (const { scenario, measured } of runStage(turn, options, say)) {
      say(`${scenario} ${JSON.stringify(measured, withoutSamples)}`);
      const result = { scenario, contender, rollouts, time: new Date().toISOString(), machine, loadBefore, measured };
      if (!options.profiled) appendFileSync(resultsFile, `${JSON.stringify(result, rounded)}\n`);
    }
  } catch (error) {
    say(`FAILED in ${turn.scenarios.join(", ")}: ${error.message}`);
    process.exitCode = 1;
  }
}
