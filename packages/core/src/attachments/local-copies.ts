import { existsSync } from "node:fs";
import { mkdir, readdir, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { BridgeError, messageOf, quote } from "@bridge-harness/system";
import { dayMs } from "../limits.ts";
import type { Attachment } from "../protocol/attachment.ts";
import { randomId } from "../protocol/ids.ts";
import { fromFile } from "./sources.ts";

/** Since it was last asked for. It is no client's own limit, as all of a home's clients share the folder. */
const keptMs = 7 * dayMs;

/** One plain name on every system: no separator, no leading dot or dash, and none of Windows' devices. */
function fileName(name: string): string {
  const plain = name.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "_");
  const short = [...plain].slice(-60).join("");
  return short.replace(/^[.-]|\.$/g, "_").replace(/^(?=(con|prn|aux|nul|com.|lpt.)(\.|$))/i, "_");
}

/** The path of a file with the attachment's bytes, in a folder that is named by their hash. */
export async function localCopy(
  folder: string,
  attachment: Attachment,
  download: () => AsyncIterable<Buffer>,
): Promise<string> {
  const own = join(folder, attachment.sha256.slice(0, 32));
  const path = join(own, fileName(attachment.name));
  const partial = join(own, `.${randomId()}`);
  try {
    await mkdir(own, { recursive: true, mode: 0o700 });
    await utimes(own, new Date(), new Date());
    // Whoever was given the path before may have edited the file.
    const [earlier] = await Promise.allSettled([fromFile(attachment.name, path)]);
    if (earlier.status === "fulfilled" && earlier.value.attachment.sha256 === attachment.sha256) return path;
    await writeFile(partial, download(), { mode: 0o600 });
    await rename(partial, path);
    return path;
  } catch (error) {
    await Promise.allSettled([rm(partial)]);
    if (error instanceof BridgeError) throw error;
    const cause = `cannot save ${quote(attachment.name)}: ${messageOf(error)}`;
    throw new BridgeError("STORAGE_FAILED", `${cause}. Check that ${folder} has room and can be written to.`);
  }
}

export async function sweepLocalCopies(folder: string): Promise<void> {
  if (!existsSync(folder)) return;
  const ours = (await readdir(folder)).filter((name) => /^[0-9a-f]{32}$/.test(name));
  // Another client of this home may be removing the same ones.
  await Promise.allSettled(
    ours.map(async (name) => {
      const own = join(folder, name);
      if (Date.now() - (await stat(own)).mtimeMs > keptMs) await rm(own, { recursive: true });
    }),
  );
}
