// What `sluice login` keeps: a file for each server, which only its owner can read. This is a stored format.
import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { messageOf, UserError } from "@sluice/service";
import { z } from "zod";

const oidcSession = z.object({
  issuer: z.string(),
  clientId: z.string(),
  expiresAt: z.iso.datetime(),
  refreshToken: z.string().optional(),
});
export type OidcSession = z.output<typeof oidcSession>;

const login = z.looseObject({
  server: z.string(),
  /** The kubeconfig's contexts that use this server, each with the name that the server has for its cluster. */
  contexts: z.array(z.object({ name: z.string(), cluster: z.string().optional() })),
  /** Left out where the kubeconfig's token serves. */
  token: z.string().optional(),
  oidc: oidcSession.optional(),
});
type Login = z.output<typeof login>;
export type Credentials = Pick<Login, "token" | "oidc">;

const folder = () => join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "sluice", "servers");

export function fileOf(server: string): string {
  const host = new URL(server).host.replace(/[^\w.-]/g, "_").slice(0, 100);
  return join(folder(), `${host}-${createHash("sha256").update(server).digest("hex").slice(0, 8)}.json`);
}

/** A damaged file counts as no login, so that it cannot stand in the way of an abort, or of signing in again. */
function read(file: string): Login | undefined {
  try {
    return login.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    return undefined;
  }
}

export const loginAt = (server: string): Login | undefined => read(fileOf(server));

export const allLogins = (): Login[] =>
  (existsSync(folder()) ? readdirSync(folder()) : [])
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => read(join(folder(), name)) ?? []);

/** The file is private from its first byte, and another command never reads half of it. */
export function saveLogin(saved: Login): void {
  const file = fileOf(saved.server);
  const partial = `${file}.${randomUUID()}`;
  try {
    mkdirSync(folder(), { recursive: true, mode: 0o700 });
    writeFileSync(partial, `${JSON.stringify(saved, null, 2)}\n`, { mode: 0o600, flag: "wx" });
    renameSync(partial, file);
  } catch (error) {
    throw new UserError(`Cannot keep the login (${messageOf(error)}): set XDG_CONFIG_HOME to a folder of your own.`);
  }
}

export const removeLogin = (server: string): void => rmSync(fileOf(server), { force: true });
