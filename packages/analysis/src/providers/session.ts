import type { Value } from "@sluice/conditions";
import type { Outbound, OutboundRequest, OutboundResponse } from "@sluice/outbound";
import type { z } from "zod";
import { MeasurementError, type ReadSecret } from "../arguments.ts";
import { clip, mask } from "../text.ts";
import type { Credentials } from "./credentials.ts";
import type { ProviderSettings } from "./settings.ts";

const MAX_ANSWER_BYTES = 2 * 1024 * 1024;
const EXCERPT_BYTES = 300;

type Options = {
  outbound: Outbound;
  settings: ProviderSettings;
  credentials: Credentials;
  readSecret: ReadSecret;
  signal: AbortSignal | undefined;
};

/** What a provider may use for one measurement. It remembers every secret in play, to keep them out of messages. */
export class Session {
  readonly secrets: string[] = [];
  readonly settings: ProviderSettings;
  readonly credentials: Credentials;
  readonly readSecret: ReadSecret;
  readonly #options: Options;

  constructor(options: Options) {
    this.#options = options;
    this.settings = options.settings;
    this.credentials = options.credentials;
    this.readSecret = options.readSecret;
  }

  hide<Text extends string | undefined>(secret: Text): Text {
    if (secret) this.secrets.push(secret);
    return secret;
  }

  /** Gives an answer of any status. */
  send(request: OutboundRequest): Promise<OutboundResponse> {
    const { outbound, signal } = this.#options;
    return outbound.request({ maxBytes: MAX_ANSWER_BYTES, followRedirects: true, signal, ...request });
  }

  /** Masked before it is reflowed and cut, after which a secret could no longer be found. */
  excerpt(text: string): string {
    return clip(mask(text, this.secrets).replace(/\s+/g, " ").trim(), EXCERPT_BYTES);
  }

  /** Gives the body of a 2xx answer. */
  accepted(who: string, { status, body }: OutboundResponse): string {
    if (status >= 200 && status < 300) return body;
    throw new MeasurementError(`${who} answered ${status}${body.trim() ? `: ${this.excerpt(body)}` : ""}`);
  }

  /** Reads a 2xx answer as JSON of a known shape. With `quote: false`, it may hold credentials and is never shown. */
  read<T>(who: string, response: OutboundResponse, shape: z.ZodType<T>, { quote = true } = {}): T {
    const body = this.accepted(who, response);
    const document = parseJson(body);
    const parsed = shape.safeParse(document);
    if (parsed.success) return parsed.data;
    const cause = document === undefined ? "is not JSON" : "does not have the documented form";
    throw new MeasurementError(`${who}'s answer ${cause}${quote && body.trim() ? `: ${this.excerpt(body)}` : ""}`);
  }
}

export function parseJson(text: string): Value | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Keeps the path and the query of a base address, such as a proxy's prefix. */
export function urlUnder(address: string, path: string, query: Record<string, string> = {}): string {
  const url = URL.parse(address.trim());
  if (!url) throw new MeasurementError("the address is not an http:// or https:// URL");
  url.pathname = url.pathname.replace(/\/$/, "") + path;
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return url.href;
}

export const FORM = { "content-type": "application/x-www-form-urlencoded" };
export const JSON_BODY = { "content-type": "application/json" };
