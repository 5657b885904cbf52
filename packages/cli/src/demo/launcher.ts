import { existsSync } from "node:fs";
import { join } from "node:path";

/** The `sluice` script. In a checkout it is beside the sources, and in the package above them, since they are in dist/. */
export const launcherOf = (sources: string): string =>
  existsSync(join(sources, "sluice")) ? join(sources, "sluice") : join(sources, "..", "sluice");
