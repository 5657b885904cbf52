import { setTimeout as delay } from "node:timers/promises";

type Backoff = { firstMs: number; maxMs: number };

/** Doubles with each failure. Jitter keeps many clients from returning at the same moment. */
export function backoffMs(failures: number, { firstMs, maxMs }: Backoff): number {
  return Math.round(Math.min(maxMs, firstMs * 2 ** Math.max(0, failures - 1)) * (0.75 + Math.random() / 4));
}

/** Resolves after the time has passed, or as soon as the signal aborts. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await delay(ms, undefined, { signal }).catch(() => {});
}
