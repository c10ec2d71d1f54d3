// What happened in a run: one file that every process appends to, so its lines are in the order of the events.
import { createReadStream, openSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";

/** Milliseconds on a clock that all processes of a machine share. */
export const now = () => Number(process.hrtime.bigint() / 1000n) / 1000;

/** An event is with the kernel before the call returns, so `kill -9` does not take it back. It holds no object. */
export function recorder(path, common = {}) {
  const file = openSync(path, "a");
  return (type, fields) => void writeSync(file, `\n${JSON.stringify({ type, at: now(), ...common, ...fields })}`);
}

/** A line that a kill cut short is an event that did not happen. */
export async function readHistory(path) {
  const events = [];
  for await (const line of createInterface(createReadStream(path)))
    if (line.endsWith("}")) events.push(JSON.parse(line));
  return events;
}
