import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

/** For Vite: each entry point of our packages, such as `@bridge-harness/system/json`, leads to its source. */
export function sourceAliases() {
  return ["packages", "brokers", "adapters"]
    .flatMap((group) => readdirSync(join(root, group)).map((name) => join(root, group, name)))
    .filter((folder) => existsSync(join(folder, "package.json")))
    .flatMap((folder) => {
      const { name, exports = {} } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
      return Object.keys(exports).flatMap((subpath) => {
        const source = [`${subpath}.ts`, `${subpath}/index.ts`]
          .map((file) => join(folder, "src", file))
          .find(existsSync);
        return source ? { find: new RegExp(`^${name}${subpath.slice(1)}$`), replacement: source } : [];
      });
    });
}
