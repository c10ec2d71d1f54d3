import { messageOf } from "@bridge-harness/core";
import { Assistant } from "../session/assistant.ts";
import type { AgentOptions } from "../session/options.ts";
import { Chat } from "./chat.ts";
import { Dialog } from "./dialog.ts";
import { Editor } from "./editor.ts";
import { openHistory } from "./history.ts";
import { readKeys } from "./keyboard.ts";
import { press } from "./keys.ts";
import { Screen } from "./screen.tsx";
import { Transcript } from "./transcript.ts";
import { viewOf } from "./view.ts";

/** Runs the terminal interface until the person leaves. */
export async function openTerminal(options: AgentOptions): Promise<void> {
  const screen = new Screen();
  const transcript = new Transcript(screen.redraw);
  const assistant = await Assistant.open(options, {
    emit: (event) => (event.type === "forgot" ? chat.contextLost(event.inTurn) : transcript.record(event)),
    ask: (question, signal) => chat.ask(question, signal),
  });
  // With no model to talk to, this ends it before anything is drawn.
  assistant.measure();
  const { places } = assistant.extensions.setup;
  const editor = new Editor(await openHistory(places, (error) => transcript.error(messageOf(error))));
  const dialog = new Dialog(editor, transcript, screen.redraw);
  const chat: Chat = new Chat(assistant, transcript, dialog, screen.redraw);
  const parts = { assistant, chat, dialog, editor, transcript };
  let stopReading = takeTerminal();

  function takeTerminal(): () => void {
    screen.open(() => viewOf(parts));
    return readKeys((key) => {
      if (key.name === "ctrl-z" && process.platform !== "win32") void suspend();
      else press(key, parts);
      screen.redraw();
    });
  }

  /** A terminal in raw mode leaves Ctrl-Z to the program. `kill` returns once the shell has continued the job. */
  async function suspend(): Promise<void> {
    stopReading();
    await screen.close();
    process.kill(0, "SIGTSTP");
    stopReading = takeTerminal();
  }

  try {
    await chat.run();
  } finally {
    stopReading();
    await assistant.close();
    const { id, conversation } = assistant.session;
    if (conversation.state) transcript.note(`To return: bridge-harness agent --resume ${id}`);
    await screen.close();
  }
}
