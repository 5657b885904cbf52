// Files for engines that are not at hand, checked by their makers' own tools.
import { findProgram } from "@sluice/local-stack";
import { readSettings } from "@sluice/service";
import { expect, test } from "vitest";
import { CHART, helm } from "../support/chart.ts";
import { SETTINGS, unknownSettings } from "../support/settings.ts";
import { ROOT, run, USER_ENV } from "./support/machine.ts";

test("Compose accepts its file, and each service its settings", async () => {
  const secrets = [
    "NATS_PASSWORD",
    "RUNNER_KEY",
    "AUDIT_TOKEN",
    ...["OWNER", "GATE", "AUDIT"].map((role) => `${role}_DATABASE_PASSWORD`),
  ];
  const given = Object.fromEntries(secrets.map((name) => [`SLUICE_${name}`, "0f".repeat(24)]));
  const env = { ...USER_ENV, ...given, SLUICE_KUBECONFIG: "/dev/null" };
  const command = [
    await findProgram("docker-compose"),
    "--env-file",
    "/dev/null",
    "--profile",
    "gitops",
    "config",
    "--format",
    "json",
  ];
  const { services } = JSON.parse(await run(command, { cwd: ROOT, env }));
  for (const [name, schema] of Object.entries(SETTINGS)) {
    expect(services[name].command).toEqual(["service", name]);
    expect(unknownSettings(schema, services[name].environment)).toEqual([]);
    expect(readSettings(schema, services[name].environment).SLUICE_CLUSTER).toBe("local");
  }
});

test("actionlint accepts the workflows", async () => {
  const files = ["test", "release"].map((name) => `.github/workflows/${name}.yaml`);
  expect(await run([await findProgram("actionlint"), ...files], { cwd: ROOT })).toBe("");
});

test("helm lint accepts the chart", async () => {
  expect(await helm(["lint", "--strict", CHART])).toContain("0 chart(s) failed");
});
