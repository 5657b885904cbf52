import { join } from "node:path";
import { defineConfig } from "vitest/config";

// The many services and commands that tests start then skip stripping types and compiling.
const env = { NODE_COMPILE_CACHE: join(import.meta.dirname, ".tools", "compile-cache") };

const realParts = {
  env,
  testTimeout: 120_000,
  hookTimeout: 240_000,
  expect: { poll: { timeout: 60_000, interval: 50 } },
};

const wholeStack = { ...realParts, testTimeout: 360_000, maxConcurrency: 6 };

export default defineConfig({
  test: {
    maxWorkers: 2,
    teardownTimeout: 60_000,
    projects: [
      {
        test: {
          name: "unit",
          include: ["{packages,services,test/docs,test/install,test/lint,test/bench,test/simulation}/**/*.test.ts"],
          exclude: ["**/node_modules/**", "**/*.real.test.ts"],
          testTimeout: 120_000,
        },
      },
      // One package or service against real NATS, Postgres or an API server.
      { test: { name: "real", include: ["{packages,services,test/install}/**/*.real.test.ts"], ...realParts } },
      // All of Sluice on a control plane that is set up for that file alone.
      { test: { name: "own-cluster", include: ["test/own-cluster/**/*.test.ts"], ...wholeStack } },
      // All of Sluice on one control plane for each worker, which that worker's files share.
      { test: { name: "e2e", include: ["test/e2e/**/*.test.ts"], ...wholeStack, isolate: false } },
    ],
  },
});
