import type { Calls } from "../../src/protocol.ts";

export const serverGone = "The dashboard's server is not answering.";
const unconfirmed = "The broker has not confirmed it. It may still arrive, and sending it again cannot double it.";

export const causeOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Rejects with the server's own words for a failure. */
async function request(url: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(url, options).catch((cause: unknown) => {
    throw new Error(options?.signal?.aborted ? unconfirmed : serverGone, { cause });
  });
  if (response.ok) return response;
  throw new Error(response.status === 400 ? (await response.json()).error : await response.text());
}

export async function call<Name extends keyof Calls>(
  name: Name,
  input: Calls[Name]["input"],
  patienceMs?: number,
): Promise<Calls[Name]["output"]> {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(input) };
  const signal = patienceMs ? AbortSignal.timeout(patienceMs) : undefined;
  return (await request(`api/${name}`, { ...options, signal })).json();
}

/** Of the same shape as the bridge's own ids. */
export const newId = (): string => crypto.randomUUID().slice(-12);
