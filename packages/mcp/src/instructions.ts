/** What no single tool's description can say. Hosts put it into every request, so it stays short. */
export const instructions: string = [
  "These tools reach other coding agents, who see none of your conversation.",
  "Use send or ask to talk, and task to hand work over.",
  "After either, go on working or end your turn: answers and results wake you.",
  "If whoami says that you cannot be woken, call read with wait instead.",
].join(" ");
