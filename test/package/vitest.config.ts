import { defineConfig } from "vitest/config";

// `npm run test:package`: what is shipped, built and run outside the checkout.
export default defineConfig({
  test: {
    include: ["test/package/*.test.ts"],
    maxWorkers: 2,
    // An install from Git builds the whole workspace, and clearing up removes several copies of its dependencies.
    testTimeout: 1_800_000,
    hookTimeout: 900_000,
    expect: { poll: { timeout: 120_000, interval: 200 } },
  },
});
