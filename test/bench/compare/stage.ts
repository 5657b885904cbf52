import { join } from "node:path";
import { startFloor } from "./contenders/floor.ts";
import { startOutside } from "./contenders/outside.ts";
import { startWholeSluice } from "./contenders/sluice.ts";
import { openSite } from "./site.ts";

function startContender(site, name, { commands, setupCommands, crds, profiled }) {
  if (name === "sluice") return startWholeSluice(site, { profiled });
  if (name === "floor") return startFloor(site);
  return startOutside(site, { command: commands.get(name), setupCommand: setupCommands.get(name), crds });
}

/** Runs some scenarios of one stage for one contender, on a control plane of their own, and yields what each measured. */
export async function* runStage({ stage, scenarios, contender: name }, options, say) {
  const label = `${new Date().toISOString().replace(/\W|\d+Z/g, "")}-${name}`;
  const logs = join(options.out, `${label}-logs`);
  await using site = await openSite();
  if (options.keepLogs) site.keepLogsIn(logs);
  try {
    const contender = await startContender(site, name, options);
    const ended = new AbortController();
    site.cleanUp.defer(() => ended.abort());
    await site.watch.start(site.client, ended.signal);
    say("started");
    const run = { ...site, contender, rollouts: options.rollouts };
    const fleet = await stage.setUp(run);
    say("set up");
    for (const scenario of scenarios) {
      const endProfile = await contender.profile?.(join(options.out, `${label}-${scenario}`));
      const measured = await stage.scenarios[scenario](run, fleet);
      await endProfile?.();
      yield measured;
    }
  } catch (error) {
    site.keepLogsIn(logs);
    throw new Error(`${error.message} The logs are in ${label}-logs.`, { cause: error });
  }
}
