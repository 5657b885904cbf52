import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";

test("setting up takes over the lock of an interrupted run that had the same process id", () => {
  // Outside a checkout, and on this Node, there is nothing to install.
  const cwd = mkdtempSync(join(tmpdir(), "sluice-launcher-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  cpSync(join(import.meta.dirname, "../../launcher"), join(cwd, "launcher"), { recursive: true });

  const script = 'echo $$ > setup.lock && exec "$0" launcher/setup.mjs .';
  execFileSync("sh", ["-c", script, process.execPath], { cwd, timeout: 60_000 });
  expect(existsSync(join(cwd, "setup.lock"))).toBe(false);
});
