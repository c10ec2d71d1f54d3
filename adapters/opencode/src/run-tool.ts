import { callTool, type ToolContext } from "@bridge-harness/kit";

/** OpenCode gives a tool no deadline. */
const longestWaitSeconds = 3600;
/** The permission under which OpenCode asks about `spawn_agent`. */
export const spawnPermission = "bridge_spawn";

/** Runs one of the kit's tools. `ask` puts a question to the person, and rejects if they refuse. */
export async function runTool(
  name: string,
  input: unknown,
  context: Pick<ToolContext, "agent" | "env"> & { readonly signal: AbortSignal },
  ask: (question: string) => Promise<void>,
): Promise<{ text: string; isError: boolean; file?: { mime: string; url: string } }> {
  const confirm = (question: string): Promise<boolean> =>
    ask(question).then(
      () => true,
      () => false,
    );
  const { text, notices, isError, image, batch } = await callTool(name, input, {
    ...context,
    longestWaitSeconds,
    confirm,
  });
  if (context.signal.aborted) batch?.release();
  else await batch?.confirm();
  const file = image && { mime: image.mimeType, url: `data:${image.mimeType};base64,${image.data}` };
  return { text: [text, ...notices].join("\n"), isError, file };
}
