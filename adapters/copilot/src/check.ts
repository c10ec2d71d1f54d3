import { runProgram } from "@bridge-harness/headless";
import type { CheckContext, Finding } from "@bridge-harness/install";
import * as z from "zod/mini";
import { extension } from "./names.ts";

const Discovered = z.object({
  result: z.object({ extensions: z.array(z.object({ id: z.string(), enabled: z.boolean() })), mode: z.string() }),
});

/** No command lists extensions, so this asks Copilot CLI's JSON-RPC server, which needs no session and no login. */
export async function check({ env, root }: CheckContext): Promise<Finding[]> {
  const request = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "extensions.discover", params: {} });
  let found: z.infer<typeof Discovered>["result"] | undefined;
  const { summary } = await runProgram({
    command: "copilot",
    args: ["--headless", "--stdio", "--no-auto-update"],
    input: `Content-Length: ${request.length}\r\n\r\n${request}`,
    cwd: root,
    env,
    signal: AbortSignal.timeout(60_000),
    onEvent(event) {
      found ??= Discovered.safeParse(event).data?.result;
    },
  });
  const failure = (message: string, remedy: string): Finding[] => [{ status: "failure", message, remedy }];
  if (!found)
    return failure(`Copilot CLI does not list its extensions: ${summary}`, "Correct that, or run `copilot update`.");
  if (found.mode === "disabled" || !found.extensions.some(({ id, enabled }) => enabled && id === `user:${extension}`)) {
    return failure("Copilot CLI does not load the extension", `Enable ${extension} under /extensions in Copilot CLI.`);
  }
  return [{ status: "ok", message: "Copilot CLI finds the extension, and has it enabled" }];
}
