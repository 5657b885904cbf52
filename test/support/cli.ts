import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const MAIN = join(import.meta.dirname, "../../packages/cli/src/main.ts");
const COMPILE_CACHE = join(import.meta.dirname, "../../node_modules/.cache/cli");

/** Runs one command with only these variables. */
export const runCli = (args, env = {}) =>
  new Promise((resolve) => {
    execFile(process.execPath, [MAIN, ...args], { env, maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
  });

/** A user with an empty home folder and only these variables. What is still running at the end is stopped. */
export function openShell(variables = {}) {
  const home = mkdtempSync(join(tmpdir(), "sluice-home-"));
  const running = [];

  /** `stdout` and `stderr` grow while it runs. */
  function start(line, { env, input } = {}) {
    const child = spawn(process.execPath, [MAIN, ...(Array.isArray(line) ? line : line.split(" "))], {
      env: { HOME: home, NODE_COMPILE_CACHE: COMPILE_CACHE, SLUICE_REQUEST_TIMEOUT: "120", ...variables, ...env },
    });
    const output = { stdout: "", stderr: "" };
    for (const name of Object.keys(output))
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    child.stdin.on("error", () => {}).end(input);
    const ended = once(child, "close").then(([code]) => ({ code, ...output }));
    function stop() {
      child.kill();
      return ended;
    }
    running.push(Object.assign(output, { ended, stop }));
    return output;
  }

  return {
    home,
    start,
    write(name, text) {
      const file = join(home, name);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
      return file;
    },
    /** The exit code, standard output and standard error as one text, for a pattern to match. */
    run: (line, options) => start(line, options).ended.then(transcript),
    async [Symbol.asyncDispose]() {
      await Promise.all(running.map(({ stop }) => stop()));
      rmSync(home, { recursive: true, force: true });
    },
  };
}

export const transcript = ({ code, stdout, stderr }) => `${code} ${stdout}${stderr}`;
