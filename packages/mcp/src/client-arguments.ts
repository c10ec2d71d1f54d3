/** Some clients add these to every tool's schema for their own use, and pass them on. Any client may be one. */
const addedByClients = new Set(["wait_for_previous", "i", "random_string"]);

export function withoutClientArguments(input: Readonly<Record<string, unknown>>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(input).filter(([key]) => !addedByClients.has(key)));
}
