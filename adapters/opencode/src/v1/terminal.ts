import { parseArgs } from "node:util";
import { openChannel } from "./channel.ts";
import type { TuiApi } from "./host.ts";

/** A plugin gets no event for a change of screen. */
const lookMs = 100;
/** The session id that `--continue` shows until it has found the real one. */
const placeholder = "dummy";

function startedWith(): { agent?: string; model?: string } {
  const options = { agent: { type: "string" }, model: { type: "string", short: "m" } } as const;
  const { values } = parseArgs({ options, strict: false });
  const text = (value: unknown) => (typeof value === "string" ? value : undefined);
  return { agent: text(values.agent), model: text(values.model) };
}

/** Only the interface knows which session the person sees. This tells the server plugin, so that no turn runs unseen. */
export async function startTerminal({ route, state, ui, lifecycle }: TuiApi): Promise<void> {
  let told: string | undefined;
  const channel = openChannel((note) => {
    if (note.type === "hello") told = undefined;
    if (note.type === "show") route.navigate("session", { sessionID: note.session });
    if (note.type === "warn") ui.toast({ title: "bridge-harness", message: note.message, variant: "warning" });
  });
  const timer = setInterval(() => {
    const { name, params } = route.current;
    const { directory } = state.path;
    const session = params?.sessionID;
    const view = `${directory} ${session}`;
    if (view === told || session === placeholder || (name !== "home" && name !== "session")) return;
    told = view;
    channel.post({ type: "view", directory, session, ...startedWith() });
  }, lookMs);
  lifecycle.onDispose(() => {
    clearInterval(timer);
    channel.close();
  });
}
