// A command in an agent's sandbox may be able to reach the keeper's socket, and must not have it run anything. So
// whoever asks for a change shows that it can write to the home, where it could have changed the table itself.
import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { keeperFiles } from "./files.ts";

export async function withTicket<T>(env: NodeJS.ProcessEnv, ask: (ticket: string) => Promise<T>): Promise<T> {
  const [{ tickets }, ticket] = [keeperFiles(env), randomUUID()];
  mkdirSync(tickets, { recursive: true, mode: 0o700 });
  // Only its digest is on the disk, where a sandbox could read it.
  const file = fileOf(env, ticket);
  writeFileSync(file, "");
  return ask(ticket).finally(() => rmSync(file, { force: true }));
}

export function hasTicket(env: NodeJS.ProcessEnv, request: unknown): boolean {
  const ticket = z.object({ ticket: z.string() }).safeParse(request).data?.ticket;
  return ticket !== undefined && existsSync(fileOf(env, ticket));
}

function fileOf(env: NodeJS.ProcessEnv, ticket: string): string {
  return join(keeperFiles(env).tickets, createHash("sha256").update(ticket).digest("hex"));
}
