import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { OverlayFs } from "just-bash";
import { binaryHunk } from "./binary-patch.ts";

/** A patch travels in an answer, which a larger file would drown. */
const mostBinaryBytes = 100_000;

interface FileVersion {
  readonly bytes: Buffer;
  readonly mode: string;
}

/** The project as the sandbox sees it: reads come from disk, and writes stay in memory until they become a patch. */
export class Draft extends OverlayFs {
  // OverlayFs copies, moves and removes trees through the methods below, file by file.
  readonly #touched = new Set<string>();

  constructor(root: string) {
    super({ root, mountPoint: root });
  }

  override writeFile(...args: Parameters<OverlayFs["writeFile"]>): Promise<void> {
    return this.#keepingMode(args[0], args[0], () => super.writeFile(...args));
  }

  override appendFile(...args: Parameters<OverlayFs["appendFile"]>): Promise<void> {
    return this.#keepingMode(args[0], args[0], () => super.appendFile(...args));
  }

  override cp(...args: Parameters<OverlayFs["cp"]>): Promise<void> {
    return this.#keepingMode(args[0], args[1], () => super.cp(...args));
  }

  override chmod(path: string, mode: number): Promise<void> {
    this.#touched.add(path);
    return super.chmod(path, mode);
  }

  override rm(...args: Parameters<OverlayFs["rm"]>): Promise<void> {
    this.#touched.add(args[0]);
    return super.rm(...args);
  }

  override link(existing: string, path: string): Promise<void> {
    this.#touched.add(path);
    return super.link(existing, path);
  }

  /** What changed, for `git apply`. Empty if nothing did. */
  async patch(): Promise<string> {
    const root = this.getMountPoint();
    const original = new OverlayFs({ root, mountPoint: root, readOnly: true });
    const names = new Set([...this.#touched].map((path) => posix.relative(root, path)));
    let patch = "";
    for (const name of [...names].sort()) {
      if (name.startsWith("../") || name.split("/").includes(".git")) continue;
      const path = posix.join(root, name);
      patch += difference(name, await versionOf(original, path), await versionOf(this, path));
    }
    return patch;
  }

  /** OverlayFs gives every file that it writes the default mode. */
  async #keepingMode(source: string, path: string, write: () => Promise<void>): Promise<void> {
    const before = (await this.exists(source)) ? await this.stat(source) : undefined;
    this.#touched.add(path);
    await write();
    if (before?.isFile && (await this.stat(path)).mode !== before.mode) await super.chmod(path, before.mode);
  }
}

async function versionOf(files: OverlayFs, path: string): Promise<FileVersion | undefined> {
  try {
    const { isFile, mode } = await files.lstat(path);
    if (!isFile) return undefined;
    return { bytes: Buffer.from(await files.readFileBuffer(path)), mode: mode & 0o100 ? "100755" : "100644" };
  } catch {
    // Missing, or out of the sandbox's reach, which comes to the same for a patch.
    return undefined;
  }
}

function difference(name: string, before: FileVersion | undefined, after: FileVersion | undefined): string {
  const sameBytes = before && after ? before.bytes.equals(after.bytes) : before === after;
  const [a, b] = [quoted(`a/${name}`), quoted(`b/${name}`)];
  const mode = modeLines(before?.mode, after?.mode);
  if (sameBytes) return mode && `diff --git ${a} ${b}\n${mode}`;
  if ([before, after].some((version) => version && !isUtf8(version.bytes))) {
    const fits = (after?.bytes.length ?? 0) <= mostBinaryBytes;
    if (fits) return `diff --git ${a} ${b}\n${mode}${binaryHunk(before?.bytes, after?.bytes)}`;
    // With no hunk, git refuses the whole patch, where it would otherwise apply a part of the work.
    return `diff --git ${a} ${b}\n${mode}Binary files ${a} and ${b} differ\n`;
  }
  const [from, to] = [before?.bytes.toString() ?? "", after?.bytes.toString() ?? ""];
  const hunks = createTwoFilesPatch(before ? a : "/dev/null", after ? b : "/dev/null", from, to, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
  return `diff --git ${a} ${b}\n${mode}${from === to ? "" : hunks}`;
}

function modeLines(before: string | undefined, after: string | undefined): string {
  if (before === after) return "";
  if (!before) return `new file mode ${after}\n`;
  return after ? `old mode ${before}\nnew mode ${after}\n` : `deleted file mode ${before}\n`;
}

function quoted(name: string): string {
  return /["\\\t\n\r]/.test(name) ? JSON.stringify(name) : name;
}
