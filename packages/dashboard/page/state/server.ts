import { signal } from "@preact/signals";
import type { Calls } from "../../src/protocol.ts";

export const serverGone = "The dashboard's server is not answering.";

/** Why the last click did not work. */
export const failure = signal<string | undefined>(undefined);

export const causeOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export async function call<Name extends keyof Calls>(
  name: Name,
  input: Calls[Name]["input"],
): Promise<Calls[Name]["output"]> {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(input) };
  const response = await fetch(`api/${name}`, request).catch((cause: unknown) => {
    throw new Error(serverGone, { cause });
  });
  if (response.ok) return response.json();
  throw new Error(response.status === 400 ? (await response.json()).error : await response.text());
}

/** For a button: the outcome shows in the next overview, and a failure in a notice. */
export async function act<Name extends keyof Calls>(name: Name, input: Calls[Name]["input"]): Promise<void> {
  failure.value = undefined;
  await call(name, input).catch((error: unknown) => {
    failure.value = causeOf(error);
  });
}
