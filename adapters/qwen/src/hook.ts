// Runs for each prompt, tool call and ending, and only carries the event to the server.
import { readFileSync } from "node:fs";
import { forwardHook } from "@bridge-harness/kit/forward-hook";
import { pidVariable } from "./names.ts";

const [, , folder = ""] = process.argv;
const meeting = { folder, hostPid: Number(process.env[pidVariable] ?? process.ppid) };
void forwardHook(meeting, JSON.parse(readFileSync(0, "utf8"))).then((answer) => process.stdout.write(answer));
