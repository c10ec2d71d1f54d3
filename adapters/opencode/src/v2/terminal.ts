import { randomUUID } from "node:crypto";
import type { Location, Setup, TerminalContext } from "./host.ts";
import { link, ofOneAgent, terminalVariables, type View } from "./link.ts";

/** A plugin gets no event for a change of screen. */
const lookMs = 100;
const retryMs = 1000;

/** It outlasts a reload of the plugin. */
const shared: typeof globalThis & { bridgeHarnessTerminal?: Pick<View, "terminal" | "since"> } = globalThis;

/** Runs in each terminal, and tells the service which session its person sees, so that no turn starts unseen. */
export const setUpTerminal: Setup<TerminalContext> = async (context) => {
  shared.bridgeHarnessTerminal ??= { terminal: randomUUID(), since: performance.timeOrigin };
  const own = { ...shared.bridgeHarnessTerminal, variables: variablesToSend() };
  const service = context.client.rpc(link);
  let told: string | undefined;
  let place = { directory: "", left: new AbortController() };

  function look(): void {
    const screen = screenOf(context);
    const key = JSON.stringify(screen);
    if (!screen || key === told) return;
    told = key;
    const { location, ...shown } = screen;
    // Each folder has a plugin of its own in the service.
    if (location.directory !== place.directory) {
      place.left.abort();
      place = { directory: location.directory, left: new AbortController() };
    }
    const tellAgain = (): void => {
      if (told === key) told = undefined;
    };
    service.view({ ...own, ...shown }, { location, signal: place.left.signal }).then(
      ({ show }) => {
        if (show) context.ui.router.navigate({ type: "session", sessionID: show });
        tellAgain();
      },
      // The service is restarting, or reloading its plugins.
      () => setTimeout(tellAgain, retryMs).unref(),
    );
  }

  const timer = setInterval(look, lookMs);
  return () => {
    clearInterval(timer);
    place.left.abort();
  };
};

/** Undefined while a session is loading, which includes the placeholder that `--continue` starts on. */
function screenOf({
  ui,
  data,
}: TerminalContext): (Pick<View, "session" | "model"> & { location: Location }) | undefined {
  const { type, sessionID } = ui.router.current();
  if (type === "home") {
    const picked = ui.model.current();
    const model = picked && { providerID: picked.providerID, id: picked.modelID, variant: picked.variant };
    return { location: { directory: data.location.default().directory }, model };
  }
  const session = sessionID ? data.session.get(data.session.root(sessionID)) : undefined;
  return session && { location: { directory: session.location.directory }, session: session.id };
}

/** A server that was named may be on another machine. It has a broker of its own, and gets no secret of this one. */
function variablesToSend(): View["variables"] {
  const wanted = process.argv.some((word) => /^--server(=|$)/.test(word)) ? ofOneAgent : terminalVariables;
  return Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) => (value && wanted.test(name) ? [[name, value]] : [])),
  );
}
