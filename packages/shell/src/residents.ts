import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { bridgeHome, hasCode } from "@bridge-harness/system";
import { saveFileSync } from "@bridge-harness/system/files";
import { connectLocal, removeSocket } from "@bridge-harness/system/sockets";
import * as z from "zod/mini";

/** The names of the variables that a host sets for its model's commands. */
export interface HostShell {
  /** Holds the key of the conversation. */
  readonly conversation?: string;
  /** Says only that the host started the shell. */
  readonly sign?: string;
  /** Is set only in the terminals that an editor opens for its model, so it counts in a terminal too. */
  readonly terminalSign?: string;
}

const variable = z.optional(z.string());
const record = z.object({
  version: z.literal(1),
  socket: z.string(),
  hostPid: z.int(),
  shared: z.boolean(),
  conversations: z.array(z.string()),
  variables: z.optional(z.object({ conversation: variable, sign: variable, terminalSign: variable })),
  client: z.optional(z.enum(["host", "any"])),
});

/** A running agent of this machine, as a command finds it. */
export interface Resident {
  readonly file: string;
  readonly socket: string;
  readonly hostPid: number;
  readonly shared: boolean;
  readonly conversations: string[];
  readonly variables?: HostShell;
  readonly client?: "host" | "any";
}

export function residentsFolder(env: NodeJS.ProcessEnv): string {
  return join(bridgeHome(env), "shells");
}

/** Includes those that were killed, until {@link living} has looked at them. */
export function residents(env: NodeJS.ProcessEnv): Resident[] {
  const folder = residentsFolder(env);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  return names.flatMap((name) => {
    const file = join(folder, name);
    try {
      const { data } = record.safeParse(JSON.parse(readFileSync(file, "utf8")));
      return data ? { ...data, file } : [];
    } catch (error) {
      if (error instanceof SyntaxError || hasCode(error, "ENOENT")) return [];
      throw error;
    }
  });
}

export function saveResident({ file, ...resident }: Resident): void {
  saveFileSync(file, JSON.stringify({ version: 1, ...resident }), { fsync: false });
}

export function removeResident({ file, socket }: Pick<Resident, "file" | "socket">): void {
  rmSync(file, { force: true });
  removeSocket(socket);
}

/** Removes the files of the others. One that a sandbox keeps out of reach counts as living. */
export async function living(candidates: readonly Resident[]): Promise<Resident[]> {
  const found = await Promise.all(
    candidates.map(async (resident) => {
      try {
        (await connectLocal(resident.socket)).destroy();
      } catch (error) {
        if (!["ECONNREFUSED", "ECONNRESET", "ENOENT"].some((code) => hasCode(error, code))) return resident;
        removeResident(resident);
        return [];
      }
      return resident;
    }),
  );
  return found.flat();
}
