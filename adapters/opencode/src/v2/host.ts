// The part of OpenCode 2's plugin API that we use. Its own types are not a dependency.
import type { View, Wish } from "./link.ts";

export interface Location {
  readonly directory: string;
}

export interface Session {
  readonly id: string;
  readonly parentID?: string;
  readonly location: Location;
  readonly time: { readonly created: number };
}

type In<Data = object> = Data & { readonly sessionID: string };

export interface ProviderError {
  readonly type?: string;
  readonly message: string;
  readonly status?: number;
  readonly retryAfterMs?: number;
}

export type HostEvent =
  | { type: "session.execution.started" | "session.execution.succeeded" | "session.step.started"; data: In }
  | { type: "session.execution.failed" | "session.retry.scheduled"; data: In<{ error: ProviderError }> }
  | { type: "session.execution.interrupted"; data: In<{ reason: string }> }
  | { type: "session.compaction.ended"; data: In<{ reason?: string }> }
  | { type: "session.text.ended"; data: In<{ text: string }> }
  | {
      type: "session.inbox.enqueued";
      data: In<{ inboxID: string; item: { type: string; payload: { text?: string } } }>;
    }
  | { type: "session.inbox.delivered" | "session.inbox.cancelled"; data: In<{ inboxID: string }> }
  | {
      type: "permission.asked";
      data: In<{ id: string; action: string; resources: string[]; metadata?: unknown; source?: { id?: string } }>;
    }
  | { type: "form.replied" | "form.cancelled"; data: In<{ id: string }> }
  | { type: "permission.replied"; data: In<{ requestID: string }> }
  | { type: "form.created"; data: { form: In<{ id: string; metadata?: { kind?: string; tool?: { id: string } } }> } };

export interface SessionApi {
  create(request: { location: Location; model?: View["model"] }): Promise<Session>;
  get(request: In): Promise<Session>;
  /** Adds text that is not the person's. The screen shows `description`. Unless `resume` is false, a turn starts. */
  synthetic(request: In<{ text: string; description: string; resume: boolean }>): Promise<unknown>;
  interrupt(request: In): Promise<unknown>;
  hook(name: "prompt", listener: (prompt: In) => Promise<void>): Promise<unknown>;
}

interface Tool {
  readonly name: string;
  readonly description: string;
  readonly input: object;
  readonly options: { readonly codemode: false };
  execute(input: unknown, call: In<{ agent: string; signal: AbortSignal }>): Promise<{ content: object[] }>;
}

export type ToolEnd = In<{
  readonly id: string;
  readonly tool: string;
  readonly input?: { readonly path?: unknown };
  /** Absent if the tool failed. */
  result?: { readonly content?: string | readonly object[] };
}>;

export interface ServerContext {
  readonly location: Location;
  readonly session: SessionApi;
  readonly event: { subscribe(options: { signal: AbortSignal }): AsyncIterable<HostEvent> };
  readonly tool: {
    transform(edit: (tools: { add(tool: Tool): void }) => void): Promise<unknown>;
    hook(name: "execute.before" | "execute.after", listener: (call: ToolEnd) => unknown): Promise<unknown>;
  };
  readonly permission: {
    /** Rejects if the request has been answered. */
    reply(request: In<{ requestID: string; decision: "once" | "reject"; message?: string }>): Promise<unknown>;
    /** Rejects if the person or their settings refuse. */
    assert(request: In<{ agent: string; action: string; resources: string[] }>): Promise<void>;
    hook(name: "evaluate", listener: (verdict: { readonly action: string; effect: string }) => void): Promise<unknown>;
  };
  readonly rpc: {
    register(
      definition: object,
      handlers: { view(view: unknown, call: { signal: AbortSignal }): Promise<Wish> },
    ): Promise<unknown>;
  };
}

export interface TerminalContext {
  readonly client: {
    rpc(definition: object): { view(view: View, call: { location: Location; signal: AbortSignal }): Promise<Wish> };
  };
  readonly data: {
    readonly location: { default(): Location };
    readonly session: { root(id: string): string; get(id: string): Session | undefined };
  };
  readonly ui: {
    readonly model: { current(): { providerID: string; modelID: string; variant?: string } | undefined };
    readonly router: {
      current(): { type: string; sessionID?: string };
      navigate(route: { type: "session"; sessionID: string }): void;
    };
  };
}

/** Resolves with what undoes it. */
export type Setup<Context> = (context: Context) => Promise<() => Promise<void> | void>;
