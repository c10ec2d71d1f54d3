import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** A bundler plugin that ships the licence of every third-party package whose code is in the bundle. */
export function licenceNotices() {
  return {
    name: "licence-notices",
    generateBundle(_, bundle) {
      const folders = Object.values(bundle)
        .flatMap((chunk) => chunk.moduleIds ?? [])
        .flatMap((id) => /^(?!\0).*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id) ?? []);
      const notices = [...new Set([...new Set(folders)].map(notice))].sort();
      if (notices.length === 0) return;
      const source = `${["This package includes code from the following projects.", ...notices].join("\n\n---\n\n")}\n`;
      this.emitFile({ type: "asset", fileName: "THIRD-PARTY-NOTICES.txt", source });
    },
  };
}

function notice(folder) {
  const read = (file) => readFileSync(join(folder, file), "utf8").trim();
  const { name, version, license, author } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying)/i.test(entry.name))
    .map((entry) => read(entry.name));
  if (!license && texts.length === 0) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const credit = texts.length === 0 && author ? [`By ${author.name ?? author}`] : [];
  return [`${name} ${version}${license ? ` (${license})` : ""}`, ...credit, ...texts].join("\n\n");
}
