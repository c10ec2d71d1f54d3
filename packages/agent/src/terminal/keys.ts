import type { Command } from "../commands/command.ts";
import { type Access, isLevel } from "../permissions/modes.ts";
import type { Assistant } from "../session/assistant.ts";
import type { Chat } from "./chat.ts";
import type { Dialog } from "./dialog.ts";
import type { Editor } from "./editor.ts";
import type { Key } from "./keyboard.ts";
import type { Transcript } from "./transcript.ts";

export interface Parts {
  readonly assistant: Assistant;
  readonly chat: Chat;
  readonly dialog: Dialog;
  readonly editor: Editor;
  readonly transcript: Transcript;
}

/** `allow-all` is not among them: it takes a command, and not a slip of a finger. */
const cycledModes: readonly Access[] = ["ask", "accept-edits", "plan"];

/** What a key does, which depends on what is going on. */
export function press(key: Key, parts: Parts): void {
  const { assistant, chat, dialog, editor } = parts;
  const { gate } = assistant.extensions;
  const { name } = key;
  if (name === "escape" || (name === "ctrl-c" && chat.running)) chat.interrupt();
  else if (dialog.press(key)) return;
  else if ((name === "ctrl-c" || name === "ctrl-d") && !editor.text) chat.exit();
  else if (name === "ctrl-c") editor.take();
  else if (name === "return") enter(parts);
  else if (name === "tab") complete(parts);
  else if (name !== "shift-tab") editor.press(key);
  else if (!isLevel(gate.access)) gate.access = cycledModes[cycledModes.indexOf(gate.access) + 1] ?? "ask";
}

/** The commands whose name is being typed. */
export function suggestions({ chat, editor: { text } }: Parts): Command[] {
  return /^\/\S*$/.test(text) ? chat.commands.filter(({ name }) => name.startsWith(text.slice(1).toLowerCase())) : [];
}

function enter({ chat, editor }: Parts): void {
  if (editor.before.endsWith("\\")) editor.before = `${editor.before.slice(0, -1)}\n`;
  else if (editor.text.trim()) chat.submit(editor.take());
}

function complete(parts: Parts): void {
  const [first] = suggestions(parts);
  if (first) parts.editor.set(`/${first.name} `);
}
