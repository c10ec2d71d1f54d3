export { type AttachedTerminal, attachTerminal } from "./attach.ts";
export { type DetachedSession, openDetached, showPane } from "./panes/detached.ts";
export { type PaneEnding, readEnding } from "./panes/ending.ts";
export { detectMultiplexer, type MultiplexerName } from "./panes/multiplexers.ts";
export { closePane, isPaneOpen, openPane, type Pane, type PaneRequest } from "./panes/pane.ts";
export type { Screen, Terminal } from "./terminal.ts";
