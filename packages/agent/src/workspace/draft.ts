import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { OverlayFs } from "just-bash";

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
    this.#touched.add(args[0]);
    return super.writeFile(...args);
  }

  override appendFile(...args: Parameters<OverlayFs["appendFile"]>): Promise<void> {
    this.#touched.add(args[0]);
    return super.appendFile(...args);
  }

  override rm(...args: Parameters<OverlayFs["rm"]>): Promise<void> {
    this.#touched.add(args[0]);
    return super.rm(...args);
  }

  override link(existing: string, path: string): Promise<void> {
    this.#touched.add(path);
    return super.link(existing, path);
  }

  /** What changed, for `git apply`. Empty if nothing did. Modes and binary files are left out. */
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
  if (before && after ? before.bytes.equals(after.bytes) : before === after) return "";
  const [a, b] = [quoted(`a/${name}`), quoted(`b/${name}`)];
  if ([before, after].some((version) => version && !isUtf8(version.bytes))) return `Not text, so left out: ${b}\n`;
  const mode = !before ? `new file mode ${after?.mode}\n` : !after ? `deleted file mode ${before.mode}\n` : "";
  const [from, to] = [before?.bytes.toString() ?? "", after?.bytes.toString() ?? ""];
  const hunks = createTwoFilesPatch(before ? a : "/dev/null", after ? b : "/dev/null", from, to, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
  return `diff --git ${a} ${b}\n${mode}${from === to ? "" : hunks}`;
}

function quoted(name: string): string {
  return /["\\\t\n\r]/.test(name) ? JSON.stringify(name) : name;
}
