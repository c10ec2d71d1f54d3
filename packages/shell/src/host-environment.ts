import { ancestry, environmentOf } from "./ancestry.ts";
import { inAgentShell } from "./find.ts";
import { living, residents } from "./residents.ts";

/**
 * If this process is part of an agent, or runs in its shell: the variables that its host was started with, as far as
 * they are known. The process's own are no substitute, since a host adds some and keeps others from its children.
 */
export async function hostEnvironment(env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv | undefined> {
  const all = residents(env);
  for (const pid of all.length > 0 ? [process.pid, ...ancestry().ancestors.map((each) => each.pid)] : []) {
    if ((await living(all.filter(({ hostPid }) => hostPid === pid))).length > 0) return environmentOf(pid);
  }
  return (await inAgentShell(env)) ? {} : undefined;
}
