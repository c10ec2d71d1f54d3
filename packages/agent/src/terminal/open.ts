import { readList, writeList } from "../config/kept.ts";
import { Assistant } from "../session/assistant.ts";
import type { AgentOptions } from "../session/options.ts";
import { Chat } from "./chat.ts";
import { Dialog } from "./dialog.ts";
import { Editor } from "./editor.ts";
import { readKeys } from "./keyboard.ts";
import { press } from "./keys.ts";
import { Screen } from "./screen.tsx";
import { Transcript } from "./transcript.ts";
import { viewOf } from "./view.ts";

const keptPrompts = 200;
const longestKeptPrompt = 10_000;

/** Runs the terminal interface until the person leaves. */
export async function openTerminal(options: AgentOptions): Promise<void> {
  const screen = new Screen();
  const transcript = new Transcript(screen.redraw);
  const editor = new Editor();
  const dialog = new Dialog(editor, transcript, screen.redraw);
  const assistant = await Assistant.open(options, {
    emit: (event) => transcript.record(event),
    ask: (question, signal) => chat.ask(question, signal),
  });
  // With no model to talk to, this ends it before anything is drawn.
  assistant.measure();
  const { places } = assistant.extensions.setup;
  const history = await readList(places, "history");
  editor.history.push(...history);

  const chat: Chat = new Chat(assistant, transcript, dialog, screen.redraw);
  const parts = { assistant, chat, dialog, editor, transcript };
  screen.open(() => viewOf(parts));
  const stopReading = readKeys((key) => {
    press(key, parts);
    screen.redraw();
  });
  try {
    await chat.run();
  } finally {
    stopReading();
    await assistant.close();
    const { id, conversation } = assistant.session;
    if (conversation.state) transcript.note(`To return: bridge-harness agent --resume ${id}`);
    await screen.close();
  }
  // Read again, since another terminal may have added to it.
  const typed = editor.history.slice(history.length).filter(({ length }) => length <= longestKeptPrompt);
  await writeList(places, "history", [...(await readList(places, "history")), ...typed].slice(-keptPrompts));
}
