// What the gate and audit say to each other. Users see none of it.
import { z } from "zod";
import { envelope } from "./envelope.ts";

export const auditTokenSetting = z
  .string()
  .regex(/^[\x21-\x7e]{16,}$/, "use at least 16 printable characters")
  .describe("The secret that the gate and audit share, of 16 characters or more.");

/** A message in the stream. Sequence numbers are used again after a crash, so its time is part of its identity. */
const streamPosition = z.object({ streamCreated: z.string(), sequence: z.int(), timeMs: z.number() });
export type StreamPosition = z.output<typeof streamPosition>;

/** One of the gate's numbered events. */
const gateMark = z.object({ sequence: z.int(), id: z.string() });
export type GateMark = z.output<typeof gateMark>;

/** The gate's next events after a mark, or its first if it does not know that mark. None means that there are no more. */
export const gateEventsQuestion = {
  subject: "sluice-gate.events",
  request: z.object({ after: gateMark.nullable() }),
  reply: z.object({ events: z.array(envelope.loose()) }),
};

/** How much of the stream the gate has stored. */
export const gatePositionQuestion = {
  subject: "sluice-gate.position",
  request: z.object({}),
  reply: z.object({ position: streamPosition.nullable() }),
};
