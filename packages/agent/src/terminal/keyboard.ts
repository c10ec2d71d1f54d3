import { emitKeypressEvents, type Key as NodeKey } from "node:readline";

export interface Key {
  /** Such as `left`, `ctrl-a` or `shift-tab`. It is `text` for a character or a paste. */
  readonly name: string;
  readonly text: string;
  readonly pasted?: boolean;
}

/** While it is on, the terminal marks a paste, whose line ends are then not taken for Enter. */
const markPastes = { on: "\u001b[?2004h", off: "\u001b[?2004l" };

/** Takes over the keyboard, until the result is called. Node's parser tells apart keys that arrive together, as Ink's does not. */
export function readKeys(listener: (key: Key) => void): () => void {
  const { stdin, stdout } = process;
  let paste: string | undefined;
  function onKeypress(_: unknown, key: NodeKey): void {
    if (key.name === "paste-start") {
      paste = "";
    } else if (paste === undefined) {
      listener(keyOf(key));
    } else if (key.name === "paste-end") {
      listener({ name: "text", text: paste.replace(/\r\n?/g, "\n"), pasted: true });
      paste = undefined;
    } else {
      paste += key.sequence;
    }
  }
  // Of an `Interface` it reads only how long to wait for what may follow an Esc, which is otherwise half a second.
  Reflect.apply(emitKeypressEvents, undefined, [stdin, { escapeCodeTimeout: 50 }]);
  stdin.setRawMode(true).on("keypress", onKeypress).resume();
  stdout.write(markPastes.on);
  return () => {
    stdout.write(markPastes.off);
    stdin.off("keypress", onKeypress).setRawMode(false).pause();
  };
}

function keyOf({ name, sequence = "", ctrl, meta, shift }: NodeKey): Key {
  if (!/\p{Cc}/u.test(sequence)) return { name: "text", text: sequence };
  if (name === "escape") return { name, text: "" };
  return { name: [ctrl && "ctrl", meta && "alt", shift && "shift", name].filter(Boolean).join("-"), text: "" };
}
