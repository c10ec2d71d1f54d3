import { RequestError } from "@agentclientprotocol/sdk";
import { BridgeError } from "@bridge-harness/system";
import { describeIssue } from "@bridge-harness/system/json";
import * as z from "zod/mini";
import { type ProgramExit, turnFailed } from "../program.ts";
import { type AcpAgent, titleOf } from "./agent.ts";

/** Stands for an error that is worded only once the program's output is known. */
export class SlowStart extends Error {
  constructor(seconds: number) {
    super(`opened no session in ${seconds} s`);
  }
}

export function isLoginError({ code }: RequestError): boolean {
  return code === RequestError.authRequired().code;
}

/** Some agents give their provider's HTTP status as the code, and some say what happened only in `data`. */
export function causeOf({ code, message, data }: RequestError): string {
  const status = code >= 400 && code < 600 ? `HTTP ${code}: ` : "";
  const parts = typeof data === "object" && data ? Object.values(data) : [data ?? ""];
  const details = parts.map((part) => (typeof part === "string" ? part : JSON.stringify(part)));
  return [status + message, ...details.filter((detail) => !message.includes(detail))].join(": ").slice(0, 1500);
}

/** The error for the person, from whatever ended the turn and from how the program ended. */
export function explained(agent: AcpAgent, error: unknown, exit: ProgramExit, hadSession: boolean): BridgeError {
  const title = titleOf(agent);
  const check = `Check that \`${agent.command.join(" ")}\` serves the Agent Client Protocol, and asks nothing first.`;
  if (error instanceof BridgeError) return error;
  if (error instanceof SlowStart)
    return new BridgeError("TIMEOUT", `${title} ${error.message} (${exit.summary}). ${check}`);
  if (error instanceof z.core.$ZodError) {
    return new BridgeError("TURN_FAILED", `${title} gave a malformed answer (${describeIssue(error)}). ${check}`);
  }
  if (!(error instanceof RequestError)) {
    const { code, detail } = turnFailed(title, exit.summary);
    return new BridgeError(code, hadSession || code !== "TURN_FAILED" ? detail : `${detail} ${check}`);
  }
  if (!isLoginError(error)) return turnFailed(title, causeOf(error));
  const login = agent.login ?? "start it in a terminal";
  return new BridgeError("NOT_AUTHENTICATED", `${title} is not logged in (${causeOf(error)}). To log in, ${login}.`);
}
