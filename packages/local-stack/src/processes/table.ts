import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

const hasProcFolder = process.platform === "linux";

function readOrEmpty(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

/** The arguments of a live process, joined by spaces. Empty for a zombie, and for a pid that is not in use. */
export function commandLineOf(pid: number): string {
  if (!hasProcFolder) return ps("-ww", "-o", "command=", "-p", String(pid)).trim();
  return readOrEmpty(`/proc/${pid}/cmdline`).replaceAll("\0", " ").trim();
}

/** Whether it can run no further: it is suspended, a zombie, or gone. */
export function isAtRest(pid: number): boolean {
  if (!hasProcFolder) return /^[TZ]|^$/.test(ps("-o", "state=", "-p", String(pid)).trim());
  try {
    // A signal stops one thread after another.
    const threads = readdirSync(`/proc/${pid}/task`);
    return threads.every((id) => /^State:\s+[TtZX]/m.test(readFileSync(`/proc/${pid}/task/${id}/status`, "utf8")));
  } catch {
    return commandLineOf(pid) === "";
  }
}

const KERNEL_THREAD = 0x20_0000;

/** It has lost its command line, but has yet to give back its memory, and after that its ports and files. */
export function isDying(pid: number): boolean {
  if (!hasProcFolder || commandLineOf(pid) !== "") return false;
  const isAlive = (thread: string) => {
    const stat = readOrEmpty(`/proc/${pid}/task/${thread}/stat`);
    // The command's name comes before these fields, and may hold anything.
    const [state = "", , , , , , flags] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return /^[^ZX]/.test(state) && (Number(flags) & KERNEL_THREAD) === 0;
  };
  try {
    return readdirSync(`/proc/${pid}/task`).some(isAlive);
  } catch {
    return false;
  }
}

export function allPids(): number[] {
  const names = hasProcFolder ? readdirSync("/proc") : ps("-A", "-o", "pid=").split(/\s+/);
  return names.map(Number).filter((pid) => pid > 0);
}

/** Signals a process, or a group when the pid is negative. One that has already gone is no error. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

const ps = (...args: string[]) => spawnSync("ps", args, { encoding: "utf8" }).stdout ?? "";
