import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runCli } from "../support/cli.ts";
import { eventually, test } from "../support/e2e.ts";
import { accountIn } from "../support/gate.ts";
import { gatedShop, runs } from "../support/manifests.ts";
import { aborted } from "../support/statuses.ts";

const AUDITOR = [{ apiGroups: ["sluice.dev"], resources: ["auditevents"], verbs: ["list"] }];

test("an auditor reconstructs a release that failed after its cutover", async ({
  app,
  stack,
  expect,
  onTestFinished,
}) => {
  const folder = mkdtempSync(join(tmpdir(), "sluice-audit-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const job = app.latch();
  const shop = (version) => gatedShop(version, { postPromotionAnalysis: runs(job.script) });
  await app.deploy(shop("v1"));
  await app.apply(shop("v2"));
  const { id } = await app.pending();
  await app.decide(id, "approvals", { as: "viewer" });
  await app.approve({ id }, { comment: "=1+1" });
  await app.pending({ gate: "post-promotion" });
  await app.hasHistory("rollout.promoted", [{}, {}]);
  const afterCutover = new Date().toISOString();
  job.finish(1);
  await app.reaches(aborted("failed"));
  for (const type of ["rollout.aborted", "analysis.completed"]) await app.hasHistory(type, [{}]);
  await eventually(async () =>
    expect(await app.history("rollout=shop&revision=2")).toContainEqual(
      expect.objectContaining({ type: expect.stringMatching(/promotion.(failed|superseded)/) }),
    ),
  );

  const as = (SLUICE_TOKEN) => (line) => runCli(line.split(" "), { SLUICE_SERVER: stack.sluice.url, SLUICE_TOKEN });
  const local = as((await accountIn(stack, app, "auditor", AUDITOR)).token);
  const global = as(stack.cluster.tokens.viewer);
  const [csv, checkpoints, forged] = ["history.csv", "checkpoints", "forged"].map((name) => join(folder, name));
  const [then, now, evidence, stats, history, exported, refused, checkpoint, migrated] = await Promise.all([
    local(`audit live -A --at ${afterCutover}`),
    local("audit live -A"),
    local(`audit evidence shop --revision 2 -n ${app.namespace}`),
    local("audit stats -A -o json"),
    local("history -A --image example.com/shop:v2 --type rollout.promoted -o json"),
    local(`audit export -A --promotion ${id} --format csv --file ${csv}`),
    local("audit verify"),
    global("audit checkpoint"),
    runCli(["migrate"], { SLUICE_DATABASE_OWNER_URL: stack.sluice.postgres.url }),
  ]);
  expect(then.stdout).toMatch(/^ROLLOUT.*\n\S+\/shop +2 +example.com\/shop:v2 .* promotion\n$/);
  expect(now.stdout).toMatch(/^ROLLOUT.*\n\S+\/shop +1 +example.com\/shop:v1 .* abort\n$/);
  expect(evidence.stdout).toMatch(
    /Outcome: +aborted[^]*Approvals: +approver-0 at .*"=1\+1"[^]*check: +Failed, 1 measurement[^]*Refusals\n +viewer/,
  );
  expect(JSON.parse(stats.stdout)).toMatchObject({ deployments: 2, failures: 1, approvalWait: { count: 1 } });
  expect(JSON.parse(history.stdout).items).toMatchObject([{ data: { revision: 2, promotionId: id } }]);
  expect([exported.code, readdirSync(folder)]).toEqual([0, ["history.csv"]]);
  expect(readFileSync(csv, "utf8")).toMatch(/,"'=1\+1",[^]*export\.completed.*\r\n$/);
  expect(refused).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("spans all namespaces") });
  expect(migrated).toMatchObject({ code: 0, stdout: expect.stringContaining("up to date") });

  writeFileSync(checkpoints, checkpoint.stdout.repeat(2));
  writeFileSync(forged, JSON.stringify({ ...JSON.parse(checkpoint.stdout), hash: "f".repeat(64) }));
  expect(
    await Promise.all([checkpoints, forged, csv].map((file) => global(`audit verify --checkpoint ${file}`))),
  ).toMatchObject([
    { code: 0, stdout: expect.stringMatching(/is intact.*\nA checkpoint proves it/) },
    { code: 1, stdout: expect.stringContaining("[rewritten]") },
    { code: 1, stderr: expect.stringContaining("history.csv:1 is not a checkpoint") },
  ]);
});

test.for([
  ["events?revision=2", "name the rollout too"],
  ["export?format=xml", "format"],
  ["live?at=yesterday", "at: use a time"],
  ["evidence?namespace=shop&revision=1", "rollout: must be given"],
  ["statistics?since=2000-01-01", "at most 366 days"],
])("GET /audit/%s is refused", async ([path, cause], { stack, expect }) => {
  const detail = expect.stringContaining(cause);
  expect(await stack.api(`/audit/${path}`)).toMatchObject({ status: 400, body: { detail } });
});
