import { electionSettings, scopeSettings } from "@sluice/scope";
import { commonSettings } from "@sluice/service";
import { z } from "zod";
import { admissionSettings } from "./admission/settings.ts";

export const watcherSettings = commonSettings.extend({
  ...scopeSettings.shape,
  ...electionSettings.shape,
  ...admissionSettings.shape,
  SLUICE_CLUSTER_POLICIES: z
    .enum(["enforce", "ignore"])
    .default("enforce")
    .describe(
      "`ignore` lets a watcher with `SLUICE_NAMESPACES` run without the right to read ClusterPromotionPolicies, which then hold no gate.",
    ),
  SLUICE_WORKERS: z.coerce
    .number()
    .int()
    .min(1)
    .max(1000)
    .default(32)
    .describe(
      "How many Rollouts are reconciled at once. While most writes take over 50 ms, routine work gets as few as a quarter.",
    ),
});
export type WatcherSettings = z.output<typeof watcherSettings>;
