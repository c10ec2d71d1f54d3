import { fileURLToPath } from "node:url";

/** Where a clone came from: a server's `host/path`, or a folder of this machine. */
export type Remote = { readonly address: string } | { readonly folder: string };

/** One spelling for every way to write a remote. It drops user, password, port and query, where tokens are put. */
export function parseRemote(typed: string): Remote {
  // `https::URL` names a remote helper.
  const url = typed.replace(/^[\w+.-]+::/, "");
  if (/^file:\/\/\//i.test(url)) return { folder: folderOf(url) };
  const [, host, path] =
    /^[\w+.-]+:\/\/(?:[^/]*@)?(\[[^\]]*\]|[^/:]*)[^/]*([^?#]*)/.exec(url) ??
    /^(?:[^/]*@)?(\[[^\]]*\]|[^/\\:]{2,}):(.*)/.exec(url) ??
    [];
  if (host === undefined || path === undefined) return { folder: url };
  // GitHub, GitLab, Bitbucket and Azure DevOps have other hosts or paths for ssh than for https.
  const server = host.replace(/^(?:www|ssh|altssh)\./i, "");
  const steps = path.split("/").filter((step) => step !== "" && step !== "_git" && step !== ".git");
  if (steps.length > 2 && /^(?:v3|scm)$/.test(steps[0] ?? "")) steps.shift();
  const address = [server, ...steps].join("/").toLowerCase();
  return { address: address.replace(/\.git$/, "") };
}

/** Git takes a `%` that starts no escape as it stands, where Node would throw. */
function folderOf(url: string): string {
  try {
    return fileURLToPath(url);
  } catch {
    return url.slice("file://".length);
  }
}
