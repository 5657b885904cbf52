// The CPU time and memory of the benchmark and of all that it started, from Linux's /proc.
import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { sum } from "./report/statistics.ts";

const TICKS_PER_SECOND = 100;

function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return ""; // It has ended.
  }
}

/** `reaped` is the time of children that have ended. */
export function parseStat(text) {
  // The command's name comes before these fields, and may hold spaces and brackets.
  const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
  const seconds = (at) => (Number(fields[at]) + Number(fields[at + 1])) / TICKS_PER_SECOND;
  return { parent: Number(fields[1]), own: seconds(11), reaped: seconds(13) };
}

export function nameOf(commandLine) {
  if (commandLine.includes("/node/main.ts")) return "simulated-node";
  return /services\/([a-z-]+)\/src\/main\.ts/.exec(commandLine)?.[1] ?? basename(commandLine.split(/[\0 ]/)[0]);
}

/** Each child of this process with its descendants, by name. The one with `controllerPid` is "controller". */
function families(controllerPid) {
  const pids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  const all = pids.map((pid) => ({ pid: Number(pid), ...parseStat(read(pid, "stat")) }));
  const childrenOf = Map.groupBy(all, ({ parent }) => parent);
  const familyOf = (one) => [one, ...(childrenOf.get(one.pid) ?? []).flatMap(familyOf)];
  return (childrenOf.get(process.pid) ?? []).map((child) => [
    child.pid === controllerPid ? "controller" : nameOf(read(child.pid, "cmdline")),
    familyOf(child),
  ]);
}

/** Gives a function that returns the CPU seconds that each process has used since now. */
export function followCpu(controllerPid) {
  const soFar = () => ({
    ...Object.fromEntries(
      families(controllerPid).map(([name, family]) => [name, sum(family.map(({ own, reaped }) => own + reaped))]),
    ),
    benchmark: parseStat(read("self", "stat")).own,
  });
  const before = soFar();
  return () => Object.fromEntries(Object.entries(soFar()).map(([name, now]) => [name, now - (before[name] ?? 0)]));
}

const mebibytes = (pid, file, field) =>
  Number(RegExp(`^${field}:\\s+(\\d+)`, "m").exec(read(pid, file))?.[1] ?? 0) / 1024;

export const peakMemoryOf = (pid) => mebibytes(pid, "status", "VmHWM");

/** Resident MiB by name. Where a server has several processes, the pages that they share count once. */
export function memoryByProcess(controllerPid) {
  const sizeOf = (family) =>
    family.length === 1
      ? mebibytes(family[0].pid, "status", "VmRSS")
      : sum(family.map(({ pid }) => mebibytes(pid, "smaps_rollup", "Pss")));
  return Object.fromEntries(families(controllerPid).map(([name, family]) => [name, sizeOf(family)]));
}
