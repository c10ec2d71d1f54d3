import { Box, type Instance, render, Static, Text } from "ink";
import type { ReactNode } from "react";
import wrapAnsi from "wrap-ansi";
import type { Question } from "../events.ts";
import type { Entry } from "./transcript.ts";

/** Its text is safe to draw, and already coloured. */
export interface View {
  readonly entries: Entry[];
  readonly streaming: Entry | undefined;
  readonly activity: readonly string[];
  readonly question: (Question & { readonly selected: number; readonly writing: boolean }) | undefined;
  readonly draft: string;
  readonly suggestions: string;
  readonly status: string;
  /** It shows a clock. */
  readonly ticking: boolean;
}

const frameMs = 25;
const tickMs = 1000;

/** Draws the view: the transcript once, into the terminal's scrollback, and the rest anew below it. */
export class Screen {
  #drawn: { readonly ink: Instance; view(): View } | undefined;
  /** How many entries were left in the scrollback when it last closed. */
  #left = 0;
  #frame: NodeJS.Timeout | undefined;
  #tick: NodeJS.Timeout | undefined;

  open(whole: () => View): void {
    const left = this.#left;
    const view = (): View => {
      const now = whole();
      return { ...now, entries: now.entries.slice(left) };
    };
    this.#drawn = { view, ink: render(<App view={view()} />, { exitOnCtrlC: false }) };
    process.stdout.on("resize", this.redraw);
  }

  /** Any number of calls within a frame draw once. */
  readonly redraw = (): void => {
    this.#frame ??= setTimeout(() => {
      this.#frame = undefined;
      clearTimeout(this.#tick);
      if (!this.#drawn) return;
      const view = this.#drawn.view();
      this.#drawn.ink.rerender(<App view={view} />);
      if (view.ticking) this.#tick = setTimeout(this.redraw, tickMs).unref();
    }, frameMs);
  };

  /** Leaves the transcript on the screen, and nothing else. */
  async close(): Promise<void> {
    if (!this.#drawn) return;
    const { ink, view } = this.#drawn;
    this.#drawn = undefined;
    process.stdout.off("resize", this.redraw);
    const exited = ink.waitUntilExit();
    const last = view();
    this.#left += last.entries.length;
    ink.rerender(<App view={last} closing />);
    ink.unmount();
    await exited;
  }
}

function App({ view, closing }: { view: View; closing?: boolean }): ReactNode {
  const { columns, rows } = process.stdout;
  return (
    <>
      <Static items={view.entries} style={{ width: columns }}>
        {(entry, index) => <Row key={index} {...entry} />}
      </Static>
      {!closing && (
        <Box flexDirection="column">
          {/* Ink repaints the whole scrollback once this part is as tall as the terminal, so a long block shows its end. */}
          {view.streaming && <Row {...view.streaming} text={lastLines(view.streaming.text, rows / 3, columns)} />}
          <Box flexDirection="column" marginTop={1} paddingLeft={2}>
            {view.activity.map((line, index) => (
              <Text key={index} wrap="truncate-end">
                {line}
              </Text>
            ))}
          </Box>
          {view.question && <Choice {...view.question} />}
          {(!view.question || view.question.writing) && <Draft {...view} />}
          <Box paddingLeft={2}>
            <Text>{view.status}</Text>
          </Box>
        </Box>
      )}
    </>
  );
}

function Row({ mark, text }: Entry): ReactNode {
  return (
    <Box marginTop={mark ? 1 : 0}>
      <Box width={2} flexShrink={0}>
        <Text>{mark}</Text>
      </Box>
      <Text>{text}</Text>
    </Box>
  );
}

function Draft({ draft, suggestions }: View): ReactNode {
  return (
    <>
      <Box borderStyle="single" borderDimColor borderLeft={false} borderRight={false}>
        <Box width={2} flexShrink={0}>
          <Text color="cyan">{">"}</Text>
        </Box>
        <Text>{draft}</Text>
      </Box>
      {suggestions && <Row text={suggestions} />}
    </>
  );
}

function Choice({ title, detail, options, selected, writing }: NonNullable<View["question"]>): ReactNode {
  return (
    <Box flexDirection="column" borderStyle="round" borderColor="yellow" paddingX={1}>
      {detail && <Text>{`${detail}\n`}</Text>}
      <Text bold>{title}</Text>
      {options.map((option, index) => (
        <Text key={option} color={index === selected ? "cyan" : undefined}>
          {`${index === selected ? "❯" : " "} ${index + 1}. ${option}`}
        </Text>
      ))}
      <Text dimColor>
        {writing ? "To answer, first send or delete what you typed" : "Enter or a number answers"} · Esc cancels
      </Text>
    </Box>
  );
}

/** The end of a text that fills at most `rows` once it is wrapped. */
function lastLines(text: string, rows: number, columns: number): string {
  const last = (lines: string) => lines.split("\n").slice(-Math.ceil(rows)).join("\n");
  return last(wrapAnsi(last(text), columns - 2, { hard: true, trim: false }));
}
