import { existsSync, readdirSync } from "node:fs";
import { repositoryOf } from "@bridge-harness/core/internal";
import { folderOf, readSettings } from "./settings.ts";

/** The person's checkouts of a repository in which this home has started work. They hold its tasks' commits. */
export function checkoutsOf(repository: string, env: NodeJS.ProcessEnv): string[] {
  const all = folderOf("", env);
  const queues = existsSync(all) ? readdirSync(all, { withFileTypes: true }).filter((each) => each.isDirectory()) : [];
  const sources = new Set(queues.flatMap(({ name }) => readSettings(name, env)?.source ?? []));
  return [...sources].filter((source) => existsSync(source) && repositoryOf(source) === repository);
}
