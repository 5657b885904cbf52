// The memory of audit and the gate during an export of the whole history.
import { setTimeout as delay } from "node:timers/promises";
import { startControlPlane } from "@sluice/local-stack";
import { cleanUps, startAudit, startService } from "./audit-stack.ts";

/** Through a real gate, to a reader that stalls for a while. */
export async function measureExport(folder: string): Promise<void> {
  const [audit, plane] = await Promise.all([startAudit(folder), startControlPlane({ node: false })]);
  cleanUps.push(() => plane.dispose());
  const gate = await startService("promotion-gate", {
    KUBECONFIG: plane.kubeconfig,
    SLUICE_NATS_URL: audit.nats.url,
    SLUICE_DATABASE_URL: audit.urls.gate,
    SLUICE_AUDIT_URL: audit.url,
  });
  const memory = async () => ({ auditMb: await audit.residentMb(), gateMb: await gate.residentMb() });
  const { events: total } = audit;
  const samples = [{ lines: 0, ...(await memory()) }];
  const startMs = performance.now();
  const headers = { authorization: `Bearer ${plane.tokens.admin}` };
  const { body } = await fetch(`${gate.url}/api/v1/audit/export`, { headers });
  let lines = 0;
  for await (const chunk of body ?? []) {
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) lines++;
    if (lines < (samples.length * total) / 10) continue;
    if (samples.length === 3) await delay(10_000);
    samples.push({ lines, ...(await memory()) });
  }
  console.table(samples);
  console.log(
    `${lines} lines of ${total + 1} in ${Math.round((performance.now() - startMs) / 1000)} s, 10 of them stalled`,
  );
}
