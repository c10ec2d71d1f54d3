import { once } from "node:events";
import { connect } from "node:net";
import { basename } from "node:path";

/** Claude Code's own door for text from peers. */
export interface Inbox {
  /**
   * Resolves once the host has read the text. It acknowledges nothing: the receipt is a hook. With `now`, the host
   * ends its turn to take the text: at once during a model request, otherwise after the running tools.
   */
  post(text: string, priority?: "now"): Promise<void>;
}

const patienceMs = 2000;

/** The inbox of the host with this pid. A host that has none may pass on the variables of the one that started it. */
export function inboxOf(env: NodeJS.ProcessEnv, pid: number, recorded: string | undefined): Inbox | undefined {
  const { CLAUDE_CODE_MESSAGING_SOCKET: path, CLAUDE_CODE_MESSAGING_TOKEN: token } = env;
  if (!path || (path !== recorded && Number.parseInt(basename(path), 10) !== pid)) return undefined;
  return {
    async post(content, priority) {
      const lines = [
        { type: "auth", token },
        { type: "user", priority, message: { role: "user", content } },
      ];
      const socket = connect(path).resume();
      // A host that is stalled still finds the lines in its buffer, so that is no failure.
      socket.setTimeout(patienceMs, () => socket.destroy());
      socket.end(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
      await once(socket, "close");
    },
  };
}
