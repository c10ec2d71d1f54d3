import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { until } from "../until.ts";
import { anthropic } from "./anthropic.ts";
import { textOf } from "./dialect.ts";
import { gemini } from "./gemini.ts";
import { openaiChat } from "./openai-chat.ts";
import { openaiResponses } from "./openai-responses.ts";
import type { ModelError, ModelRequest, ModelScript } from "./script.ts";
import { type ModelTotals, usageOf, withDefaults } from "./usage.ts";

/** A model on loopback that speaks the Anthropic, OpenAI (chat and responses) and Gemini APIs. */
export interface ScriptedModel {
  /** `http://127.0.0.1:PORT`. Any path prefix, such as `/v1`, is accepted. */
  readonly url: string;
  /** Every request so far, recorded before it is answered. */
  readonly requests: ModelRequest[];
  /** What it has reported in all its answers. */
  readonly usage: ModelTotals;
  /** Replace it at any time. */
  script: ModelScript;
  /** While true, it signs its thinking and refuses what the provider would. A refusal makes `close` reject. */
  strict: boolean;
  /** The first request, past or future, whose `fresh` text holds `wanted`, or that `wanted` accepts. */
  requested(wanted: string | ((request: ModelRequest) => boolean)): Promise<ModelRequest>;
  /** Rejects with the first error that the script threw, so that an assertion in a script fails its test. */
  close(): Promise<void>;
}

const dialects = [anthropic, openaiChat, openaiResponses, gemini];

export async function startModel(script: ModelScript = () => "OK"): Promise<ScriptedModel> {
  const failures: unknown[] = [];

  async function serve(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const { pathname } = new URL(incoming.url ?? "/", model.url);
    const dialect = dialects.find(({ path }) => path.test(pathname));
    if (!dialect || incoming.method !== "POST")
      return refuse(outgoing, { status: 404, message: `Nothing is scripted at ${pathname}.` });

    const hangUp = new AbortController();
    outgoing.on("close", () => outgoing.writableEnded || hangUp.abort());
    const body = await json(incoming);
    const read = dialect.read(body, pathname);
    const request: ModelRequest = {
      ...read,
      api: dialect.api,
      text: textOf(read.messages),
      fresh: textOf(unanswered(read.messages)),
      headers: incoming.headers,
      body,
      at: Date.now(),
      signal: hangUp.signal,
    };
    model.requests.push(request);

    const fault = model.strict && dialect.fault?.(request);
    if (fault) throw new Error(`The provider would refuse this request: ${fault}`);

    const scripted = await model.script(request);
    const reply = typeof scripted === "string" ? { text: scripted } : scripted;
    if ("status" in reply) return refuse(outgoing, reply);
    const answer = {
      ...reply,
      id: randomBytes(8).toString("hex"),
      model: request.model,
      usage: withDefaults(reply.usage),
      signature: model.strict ? dialect.sign?.(request) : undefined,
    };
    if (!request.signal.aborted) request.usage = answer.usage;
    const type = request.stream ? "text/event-stream" : "application/json";
    outgoing.writeHead(200, { "content-type": type, ...reply.headers });
    outgoing.end(request.stream ? dialect.streamed(answer).join("") : JSON.stringify(dialect.whole(answer)));
  }

  const server = createServer((incoming, outgoing) => {
    serve(incoming, outgoing).catch((error: unknown) => {
      // A caller that is killed halfway through its request is no fault of the script's.
      if (incoming.complete) failures.push(error);
      refuse(outgoing, { status: 400, message: String(error) });
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const model: ScriptedModel = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [],
    get usage() {
      return usageOf(model.requests);
    },
    script,
    strict: false,
    requested(wanted) {
      const accepts = typeof wanted === "string" ? ({ fresh }: ModelRequest) => fresh.includes(wanted) : wanted;
      const latest = () => model.requests.slice(-3).map(({ fresh }) => fresh.slice(-600));
      return until(
        () => `a model request with ${wanted}. The latest of ${model.requests.length}:\n${latest().join("\n--\n")}`,
        () => model.requests.find(accepts),
      );
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
      if (failures.length > 0) throw failures[0];
    },
  };
  return model;
}

function unanswered(messages: ModelRequest["messages"]): ModelRequest["messages"] {
  const lastAnswer = messages.findLastIndex(({ role }) => role === "assistant");
  const firstPrompt = messages.findIndex(({ role }) => role !== "system");
  return messages.slice(Math.max(lastAnswer + 1, firstPrompt));
}

/** One body that each vendor's client reads as its own kind of error. */
function refuse(outgoing: ServerResponse, refusal: ModelError): void {
  const { status, message = "Scripted error.", headers, details, error } = refusal;
  const google = details && { status: "RESOURCE_EXHAUSTED", details };
  outgoing.writeHead(status, { "content-type": "application/json", ...headers });
  outgoing.end(
    JSON.stringify({ type: "error", error: { type: "api_error", code: status, message, ...google, ...error } }),
  );
}
