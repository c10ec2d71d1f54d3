/** Only the dashboard that the keeper runs is served over TLS. */
export const isKept = location.protocol === "https:";

/**
 * A browser gives a stream up for good once it is refused, or its tunnel answers with an error. Loading the page again
 * then brings either a new stream, or the refusal in place of all that a revoked browser was showing.
 */
export async function reloadOnceAnswered(): Promise<void> {
  const response = await fetch("./", { method: "HEAD" }).catch(() => undefined);
  if (response?.ok || response?.status === 403) location.reload();
  else setTimeout(reloadOnceAnswered, 2000);
}
