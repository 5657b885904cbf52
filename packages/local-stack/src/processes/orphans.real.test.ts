import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { freePort, requireFreePort } from "../ports.ts";
import { endOrphans, pidFileOf, writePidFile } from "./orphans.ts";

test("an orphan's port is free once it has been ended, however long it takes to give back its memory", async () => {
  const [folder, port] = [mkdtempSync(join(tmpdir(), "sluice-test-")), await freePort()];
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const script = `globalThis.held = Buffer.alloc(2 ** 29, 1); net.createServer().listen(${port}, "127.0.0.1", console.log);`;
  const orphan = spawn(process.execPath, ["-e", script, folder], { stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => orphan.kill("SIGKILL"));
  await once(orphan.stdout, "data");
  writePidFile(pidFileOf(folder, "server"), { pid: orphan.pid, mark: folder });

  await endOrphans(pidFileOf(folder, "server"));
  await expect(requireFreePort(port)).resolves.toBeUndefined();
});
