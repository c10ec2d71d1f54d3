import { readdir, readFile, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";

const reportName = "gemini-client-error-Turn.run-sendMessageStream-";
const report = z.object({ error: z.object({ message: z.string() }), context: z.array(z.unknown()) });
const providerError = z.object({ error: z.object({ code: z.number(), message: z.string() }) });

/**
 * Why a request failed. No hook is told, but Gemini CLI first writes a report that holds the conversation.
 * All its processes share that folder, so ours is known by `mark`, some text of the turn.
 */
export async function reportedFailure(since: number, mark: string): Promise<string | undefined> {
  const names = (await readdir(tmpdir())).filter((name) => name.startsWith(reportName));
  const earliest = reportName + new Date(since).toISOString().replace(/[:.]/g, "-");
  const recent = names.filter((name) => name >= earliest).sort();
  const reports = await Promise.allSettled(recent.map((name) => readOwn(join(tmpdir(), name))));
  const written = JSON.stringify(mark).slice(1, -1);
  const ours = reports
    .map((outcome) => (outcome.status === "fulfilled" ? outcome.value : undefined))
    .findLast((each) => each && JSON.stringify(each.context).includes(written));
  return ours && readable(ours.error.message);
}

async function readOwn(path: string): Promise<z.infer<typeof report> | undefined> {
  if ((await stat(path)).uid !== process.getuid?.()) return undefined;
  return report.parse(JSON.parse(await readFile(path, "utf8")));
}

/** The message is often the provider's whole response. */
function readable(message: string): string {
  try {
    const { error } = providerError.parse(JSON.parse(message));
    return `HTTP ${error.code}: ${readable(error.message).replace(/^HTTP \d+: /, "")}`;
  } catch {
    return message;
  }
}
