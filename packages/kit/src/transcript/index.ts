export { type Fact, isCounted, type Step, type Transcript } from "./facts.ts";
export { countWhile } from "./headless.ts";
export type { Entry } from "./journal.ts";
export { type JsonLine, jsonLinesIn, linesFrom, linesFromEnd } from "./json-lines.ts";
export { hasJournal, type PeekOptions, peek } from "./peek.ts";
export { Recorder } from "./recorder.ts";
