import { existsSync } from "node:fs";
import { join } from "node:path";
import { readIfThere } from "@bridge-harness/system/files";
import { parseTypedJson } from "@bridge-harness/system/json";
import * as z from "zod/mini";

interface Commands {
  readonly setup?: string;
  readonly check?: string;
}

/** By the file that gives each away. The first that is there counts. */
const nodeProjects: Record<string, Commands> = {
  "pnpm-lock.yaml": { setup: "pnpm install --frozen-lockfile", check: "pnpm test" },
  "yarn.lock": { setup: "yarn install --frozen-lockfile", check: "yarn test" },
  "bun.lock": { setup: "bun install --frozen-lockfile", check: "bun run test" },
  "package-lock.json": { setup: "npm ci", check: "npm test" },
  "package.json": { setup: "npm install --no-package-lock", check: "npm test" },
};
const otherProjects: Record<string, Commands> = {
  "Cargo.toml": { check: "cargo test" },
  "go.mod": { check: "go test ./..." },
  "uv.lock": { setup: "uv sync --locked", check: "uv run pytest" },
  "poetry.lock": { setup: "poetry install", check: "poetry run pytest" },
  "pyproject.toml": { check: "python3 -m pytest" },
  "pytest.ini": { check: "python3 -m pytest" },
  gradlew: { check: "./gradlew test" },
  "pom.xml": { check: "mvn test" },
  "mix.exs": { setup: "mix deps.get", check: "mix test" },
};

const manifest = z.object({ scripts: z.object({ test: z.string() }) });

/** How the project in this folder is probably installed and tested. */
export function projectCommands(folder: string): Commands {
  const first = (kinds: Record<string, Commands>): Commands | undefined =>
    Object.entries(kinds).find(([file]) => existsSync(join(folder, file)))?.[1];
  const path = join(folder, "package.json");
  const script = manifest.safeParse(parseTypedJson(readIfThere(path) ?? "", path, [], "UNUSABLE_FILE")).data?.scripts
    .test;
  // `npm init` writes a script that only fails.
  const hasScript = script && !script.includes("no test specified");
  const hasTarget = /^test\s*:/m.test(readIfThere(join(folder, "Makefile")) ?? "");
  return (hasScript && first(nodeProjects)) || (hasTarget && { check: "make test" }) || first(otherProjects) || {};
}
