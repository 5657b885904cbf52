// Runs git, helm, kustomize and plugins: with limits, in folders of their own, and with none of our environment.
import { execFile, spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { codeOf, UserError } from "@sluice/service";
import { shownRepo } from "@sluice/sync";
import type { Confinement } from "../sandbox/landlock.ts";
import { Sandbox, type SandboxSettings } from "../sandbox/sandbox.ts";
import type { AppSyncSettings } from "../settings.ts";

export const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
const KEPT_ERROR_CHARACTERS = 1_500;
const PASSED_ON = /^(https?_proxy|no_proxy|ssl_cert_file|ssl_cert_dir)$/i;

const CONFINED = "(A render reaches only its sources, $TMPDIR and what SLUICE_RENDER_READABLE_PATHS names.)";

type RunOptions = {
  cwd?: string;
  env?: Record<string, string>;
  /** It talks to a repository, and so gets the proxy settings and does not wait behind renders. */
  network?: boolean;
  /** What it may reach, if a repository has a say in what it does. */
  confinement?: Confinement;
  /** Its standard output says why it failed, and holds nothing secret. */
  explainsOnOutput?: boolean;
  /** What to call it in an error. */
  name?: string;
};

type Settings = SandboxSettings &
  Pick<AppSyncSettings, "SLUICE_CACHE_DIR" | "SLUICE_RENDER_TIMEOUT_SECONDS" | "SLUICE_PROGRAM_FINDER">;

export class Workshop {
  readonly sandbox: Sandbox;
  readonly #settings: Settings;
  readonly #stopping: AbortSignal;
  readonly #path = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  readonly #finding = new Map<string, Promise<void>>();
  readonly #waiting: (() => void)[] = [];
  #freeSlots = Math.max(2, availableParallelism());
  #folder: string | undefined;

  constructor(settings: Settings, stopping: AbortSignal) {
    this.sandbox = new Sandbox(settings);
    this.#settings = settings;
    this.#stopping = stopping;
  }

  /** Created on first use, and empty then: what an earlier process left may be half written. */
  get folder(): string {
    if (this.#folder) return this.#folder;
    const parent = this.#settings.SLUICE_CACHE_DIR;
    const folder = parent ? join(parent, "app-sync") : mkdtempSync(join(tmpdir(), "sluice-app-sync-"));
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    mkdirSync(join(folder, "home"), { recursive: true, mode: 0o700 });
    this.#folder = realpathSync(folder);
    return this.#folder;
  }

  async scratch(): Promise<{ path: string } & AsyncDisposable> {
    const path = await mkdtemp(join(this.folder, "scratch-"));
    return { path, [Symbol.asyncDispose]: () => rm(path, { recursive: true, force: true, maxRetries: 3 }) };
  }

  /** Puts a program on the PATH of everything that runs here, if there is a finder that can. */
  async provide(program: "helm" | "kustomize"): Promise<void> {
    const finder = this.#settings.SLUICE_PROGRAM_FINDER;
    if (!finder || this.#path.some((folder) => existsSync(join(folder, program)))) return;
    const finding =
      this.#finding.get(program) ??
      promisify(execFile)(process.execPath, [finder, program], { signal: this.#stopping })
        .then(
          ({ stdout }) => void this.#path.push(dirname(stdout.trim())),
          (error: { stderr?: string }) => Promise.reject(new UserError(error.stderr?.trim().split("\n").at(-1))),
        )
        .finally(() => this.#finding.delete(program));
    this.#finding.set(program, finding);
    await finding;
  }

  /** Gives standard output, or throws with the end of standard error. */
  async run(command: string[], options: RunOptions = {}): Promise<string> {
    if (options.network || command[0] === "git") return this.#spawn(command, options);
    if (this.#freeSlots > 0) this.#freeSlots--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      return await this.#spawn(command, options);
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#freeSlots++;
    }
  }

  async close(): Promise<void> {
    if (this.#folder) await rm(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }

  #spawn(
    command: string[],
    { cwd, env, network, confinement, explainsOnOutput, name = command[0] }: RunOptions,
  ): Promise<string> {
    this.#stopping.throwIfAborted();
    const [program = "", ...args] = confinement ? this.sandbox.around(command, confinement, this.#path) : command;
    const isConfined = confinement && this.sandbox.version > 0;
    const seconds = this.#settings.SLUICE_RENDER_TIMEOUT_SECONDS;
    const passedOn = network ? Object.entries(process.env).filter(([variable]) => PASSED_ON.test(variable)) : [];
    const child = spawn(program, args, {
      cwd: cwd ?? this.folder,
      env: {
        ...Object.fromEntries(passedOn),
        PATH: this.#path.join(delimiter),
        HOME: join(this.folder, "home"),
        GIT_CONFIG_NOSYSTEM: "1",
        GIT_CONFIG_GLOBAL: "/dev/null",
        GIT_TERMINAL_PROMPT: "0",
        GIT_ALLOW_PROTOCOL: "https",
        ...env,
      },
      stdio: ["ignore", "pipe", "pipe"],
      // A group of its own, so that a limit ends whatever it has started too.
      detached: true,
    });
    const output: Buffer[] = [];
    let [bytes, errors] = [0, ""];
    const { promise, resolve, reject } = Promise.withResolvers<string>();
    function end(why: string): void {
      reject(new UserError(`${name} ${why}`));
      child.stdout.destroy();
      try {
        if (child.pid) process.kill(-child.pid, "SIGKILL");
      } catch {
        // It had just ended by itself.
      }
    }
    const timer = setTimeout(end, seconds * 1_000, `did not finish within ${seconds} s.`);
    const stop = () => end("was stopped.");
    this.#stopping.addEventListener("abort", stop);
    child.stdout.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MAX_OUTPUT_BYTES) end(`wrote more than ${MAX_OUTPUT_BYTES / 2 ** 20} MiB.`);
      else output.push(chunk);
    });
    child.stderr.on("data", (chunk: Buffer) => {
      errors = (errors + String(chunk)).slice(-KEPT_ERROR_CHARACTERS);
    });
    child.on("error", (error) =>
      end(codeOf(error) === "ENOENT" ? "is not installed: put it on app-sync's PATH." : error.message),
    );
    child.on("close", (code) => {
      const said = explainsOnOutput ? String(Buffer.concat(output)).slice(-KEPT_ERROR_CHARACTERS) : "";
      // Without the folders, whose names change, so that the same failure gives the same status.
      const cause = shownRepo(said + errors)
        .replaceAll(this.folder, "")
        .replace(/\/(scratch|tree)-\w+/g, "")
        .replace(/\s+/g, " ")
        .trim();
      const hint = isConfined && /permission denied/i.test(cause) ? ` ${CONFINED}` : "";
      if (code === 0) resolve(Buffer.concat(output).toString());
      else reject(new UserError(`${name} failed: ${cause || `exit code ${code}`}${hint}`));
    });
    return promise.finally(() => {
      clearTimeout(timer);
      this.#stopping.removeEventListener("abort", stop);
    });
  }
}
