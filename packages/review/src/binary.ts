import { type GitOptions, hasCode } from "@bridge-harness/system";

export type Git = (args: readonly string[], options?: GitOptions) => Promise<string>;

const asText = ["--text", "--unified=3", "--no-color", "--no-ext-diff", "--no-textconv"];
const mostBytes = 2_000_000;

/**
 * Git takes code for binary if it holds one NUL, or if an attribute says so, which the change itself can set. This puts
 * such files into the patch as text, and names those that are no text. Without `span`, the patch is of uncommitted work.
 */
export async function withHiddenText(
  run: Git,
  patch: string,
  span?: { readonly base: string; readonly commit: string },
): Promise<{ readonly patch: string; readonly binaries: readonly string[] }> {
  const parts: string[] = [];
  const binaries: string[] = [];
  for (const part of patch.split(/(?<=\n)(?=diff --git )/)) {
    if (!/\n(?:GIT binary patch\n|Binary files )/.test(part) || part.includes("\ndeleted file mode ")) {
      parts.push(part);
      continue;
    }
    const counts = await run(["apply", "--numstat", "-z"], { input: `${part}\n` });
    const path = counts.slice("-\t-\t".length, -1);
    const ends = span ? [span.base, span.commit] : ["HEAD"];
    const isUntracked = !span && part.includes("\nnew file mode ");
    const sides = isUntracked ? ["--no-index", "--", "/dev/null", `./${path}`] : [...ends, "--", `:(literal)${path}`];
    const text = await textOf(run, sides);
    if (!text) binaries.push(path);
    if (!text || part.includes("\nrename from ")) parts.push(part.replace(/(?<!\n)$/, "\n"));
    if (text) parts.push(`${text.replaceAll("\0", "␀")}\n`);
  }
  return { patch: parts.join(""), binaries };
}

async function textOf(run: Git, sides: readonly string[]): Promise<string | undefined> {
  try {
    const text = await run(["diff", ...asText, ...sides], { answers: [0, 1], mostBytes });
    return text.includes("\ufffd") ? undefined : text;
  } catch (error) {
    if (hasCode(error, "GIT_OUTPUT_TOO_LARGE")) return undefined;
    throw error;
  }
}
