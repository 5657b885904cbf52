// Installs what toolchain.sh found missing, into the folder that it names: Node 24, and in a checkout the dependencies.
// It runs on Node 20 with no dependencies. Progress goes to standard error, so a command's own output stays clean.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const tools = resolve(process.argv[2]);
const isCheckout = existsSync(join(root, "pnpm-lock.yaml"));
const NODE_MAJOR = Number(readFileSync(join(root, "launcher", "node-version"), "utf8"));
const nodeIsRecent = Number.parseInt(process.versions.node, 10) >= NODE_MAJOR;
const nodeFolder = nodeIsRecent ? dirname(process.execPath) : join(tools, "node", "bin");
const path = [nodeFolder, join(tools, "pnpm", "node_modules", ".bin"), join(root, "node_modules", ".bin")];

class SetupError extends Error {}

const contentsOf = (file) => (existsSync(file) ? readFileSync(file, "utf8") : undefined);

function run(command, args, cwd) {
  // npm exports its own settings, which would redirect a nested install and make pnpm pass for npm.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(global|prefix|local_prefix|location|omit|dry_run|user_agent)$/i.test(name),
  );
  const env = { ...Object.fromEntries(inherited), CI: "true", PATH: [process.env.PATH, ...path].join(delimiter) };
  if (command !== "npm") env.PATH = [...path, process.env.PATH].join(delimiter);
  const { status } = spawnSync(command, args, { cwd, env, stdio: ["ignore", 2, 2] });
  if (status !== 0) throw new SetupError(`"${command} ${args.join(" ")}" failed. Its output is above.`);
}

function installNode() {
  const conda = ["micromamba", "mamba", "conda"].find((name) => spawnSync(name, ["--version"]).status === 0);
  if (!conda) {
    throw new SetupError(
      `Node.js ${NODE_MAJOR} is needed and this is ${process.versions.node}. Install it, or install micromamba so that Sluice can fetch it.`,
    );
  }
  const prefix = join(tools, "node");
  rmSync(prefix, { recursive: true, force: true });
  run(
    conda,
    ["create", "-qy", "-p", prefix, "--override-channels", "-c", "conda-forge", `nodejs=${NODE_MAJOR}`],
    tools,
  );
}

function installPnpm() {
  cpSync(join(root, "launcher", "pnpm"), join(tools, "pnpm"), { recursive: true });
  run("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], join(tools, "pnpm"));
}

const installDependencies = () =>
  run("pnpm", ["install", "--frozen-lockfile", "--prod=false", "--ignore-scripts"], root);

/** A step is done when its stamp is a copy of its source. The stamp is written last, so an interrupted step runs again. */
const steps = [
  !nodeIsRecent && {
    name: `Node.js ${NODE_MAJOR}`,
    stamp: join(tools, "node", ".installed"),
    source: "launcher/node-version",
    install: installNode,
  },
  isCheckout && {
    name: "pnpm",
    stamp: join(tools, "pnpm", ".installed"),
    source: "launcher/pnpm/package-lock.json",
    install: installPnpm,
  },
  isCheckout && {
    name: "dependencies",
    stamp: join(root, "node_modules", ".installed"),
    source: "pnpm-lock.yaml",
    install: installDependencies,
  },
].filter(Boolean);

const missingSteps = () => steps.filter((step) => contentsOf(step.stamp) !== contentsOf(join(root, step.source)));

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error.code === "EPERM";
  }
}

/** Two first runs at once would install over each other. */
async function whileLocked(work) {
  const lock = join(tools, "setup.lock");
  mkdirSync(tools, { recursive: true });
  for (;;) {
    try {
      writeFileSync(lock, String(process.pid), { flag: "wx" });
      break;
    } catch (error) {
      if (error.code !== "EEXIST") throw error;
      const holder = Number(contentsOf(lock));
      // In a container, an interrupted run may well have had this one's id.
      if (holder === process.pid || (holder && !isAlive(holder))) rmSync(lock, { force: true });
      else await delay(200);
    }
  }
  try {
    work();
  } finally {
    rmSync(lock, { force: true });
  }
}

try {
  await whileLocked(() => {
    for (const step of missingSteps()) {
      console.error(`sluice: installing ${step.name}`);
      step.install();
      writeFileSync(step.stamp, contentsOf(join(root, step.source)));
    }
  });
} catch (error) {
  console.error(`sluice: ${error instanceof SetupError ? "" : "could not set up: "}${error.message}`);
  process.exitCode = 1;
}
