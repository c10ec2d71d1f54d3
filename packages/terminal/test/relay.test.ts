import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Emulator } from "../src/wrap/emulator.ts";
import { RelayReader } from "../src/wrap/relay-reader.ts";
import { escapeRelays } from "../src/wrap/relay-syntax.ts";

const seeded = { seed: 20_261_225, numRuns: 60 };

function screen(columns = 40, rows = 8) {
  const passed = [];
  const reader = new RelayReader((relay) => passed.push(relay));
  const emulator = new Emulator(columns, rows, {
    scrolledOff: (line) => reader.scrolledOff(line),
    cleared: () => reader.cleared(),
  });
  const scan = () => reader.scan(emulator.lines(), emulator.cursorRow);
  const bytesOf = (text) => Buffer.from(text.replaceAll("\n", "\r\n"));
  return {
    passed,
    emulator,
    scan,
    print: (text) => emulator.write(bytesOf(text)),
    printByteByByte: (text) => Promise.all([...bytesOf(text)].map((byte) => emulator.write(Uint8Array.of(byte)))),
    prompt: () => reader.prompted(emulator.lines(), emulator.cursorRow, emulator.isFullScreen),
    settle() {
      scan();
      scan();
      return passed;
    },
    finish() {
      reader.finish(emulator.lines());
      return passed;
    },
  };
}

async function relaysIn(output) {
  const terminal = screen();
  await terminal.print(output);
  terminal.settle();
  return terminal.finish();
}

const hi = { to: "bob", body: "hi" };
const block = (fields) => `[[RELAY]]${JSON.stringify(fields)}[[/RELAY]]`;

describe("syntax", () => {
  test.each([
    ["a line", "@relay:bob hi\n", [hi]],
    ["a broadcast", "@relay:* hi\n", [{ to: "*", body: "hi" }]],
    ["a room", "@relay:room:qa hi\n", [{ to: "room:qa", body: "hi" }]],
    ["a line behind a bullet, with a colon", "  ⏺ @relay:bob: hi\n", [hi]],
    ["a last line with no newline", "@relay:bob hi", [hi]],
    ["a line printed twice, twice", "@relay:bob hi\n@relay:bob hi\n", [hi, hi]],
    ["two blocks in a sentence", `so ${block(hi)} and ${block(hi)}.\n`, [hi, hi]],
    ["a block over several lines", '[[RELAY]]\n{\n "to": "bob",\n "body": "hi"\n}\n[[/RELAY]]\n', [hi]],
    ["a block's data", block({ ...hi, type: "message", data: [1] }), [{ ...hi, data: [1] }]],
    ["a block's type", block({ ...hi, type: "move", data: 4 }), [{ ...hi, data: { type: "move", data: 4 } }]],
    ["a line after a fence", "```\ncode\n```\n@relay:bob hi\n", [hi]],
  ])("sends %s", async (_, output, expected) => expect(await relaysIn(output)).toEqual(expected));

  test.each([
    ["an escaped line or block", `\\@relay:bob hi\n\\${block(hi)}\n`],
    ["a mention in a sentence", `write @relay:bob hi or a [[RELAY]] block, as in \`${block(hi)}\`\n`],
    ["a code fence", `\`\`\`sh\n@relay:bob hi\n${block(hi)}\n\`\`\`\n`],
    ["a fence inside a longer one", "````\n```\n@relay:bob hi\n```\n````\n"],
    ["a fence that starts above the screen", `~~~\n${"x\n".repeat(30)}@relay:bob hi\n~~~\n`],
    ["what was typed at a prompt", `> @relay:bob hi\n│ > ${block(hi)}\n`],
    ["a line overwritten in place", "@relay:bob hi\r\x1b[Kdone\n"],
    ["a window title", "\x1b]0;@relay:bob hi\x07\n"],
  ])("does not send %s", async (_, output) => expect(await relaysIn(output)).toEqual([]));

  test.each([
    ["@relay:bob\n", "needs a name and a text"],
    ["[[RELAY]]{to: bob}[[/RELAY]]", "not valid JSON"],
    [block({ body: "hi" }), '"to"'],
    [block({ to: "bob", body: 3 }), '"body"'],
    [block({ to: "bob" }), '"body" or "data"'],
    ['[[RELAY]]{"to":\n', "never closed"],
  ])("says what is wrong with %j", async (output, problem) => {
    expect(await relaysIn(output)).toEqual([{ problem: expect.stringContaining(problem) }]);
  });
});

describe("the screen", () => {
  test("waits for the end of a line, however long the program pauses", async () => {
    const terminal = screen();
    await terminal.print("@relay:bob h");
    expect(terminal.settle()).toEqual([]);
    await terminal.print("i\n");
    expect(terminal.settle()).toEqual([hi]);
  });

  test("loses nothing in a flood", async () => {
    const bodies = Array.from({ length: 300 }, (_, n) => `n${n}`);
    const relays = await relaysIn(bodies.map((body) => `@relay:bob ${body}${"\n".repeat(100)}`).join(""));
    expect(relays.map((relay) => relay.body)).toEqual(bodies);
  });

  test("repeats nothing when the window is resized", async () => {
    const terminal = screen();
    const body = "word ".repeat(30).trim();
    await terminal.print(`@relay:bob ${body}\n`);
    for (const columns of [40, 12, 100]) {
      terminal.emulator.resize(columns, 8);
      terminal.settle();
    }
    expect(terminal.finish()).toEqual([{ to: "bob", body }]);
  });

  test("sends the same words again in answer to a new prompt on a cleared screen", async () => {
    const terminal = screen();
    await terminal.print("@relay:bob hi\n");
    terminal.settle();
    await terminal.print("\x1b[H\x1b[2J");
    terminal.prompt();
    await terminal.print("@relay:bob hi\n");
    expect(terminal.settle()).toEqual([hi, hi]);
  });

  test("ends an unclosed fence at the next prompt", async () => {
    const terminal = screen();
    await terminal.print("```\ncut off\n");
    terminal.prompt();
    await terminal.print("next\n@relay:bob hi\n");
    expect(terminal.settle()).toEqual([hi]);
  });

  test("repeats nothing that a full-screen program scrolls back into view", async () => {
    const terminal = screen();
    for (const page of ["\x1b[?1049h@relay:bob hi\n", "\x1b[H\x1b[2Jlater\n", "\x1b[H\x1b[2J\n@relay:bob hi\n"]) {
      await terminal.print(page);
      terminal.settle();
      terminal.prompt();
    }
    expect(terminal.passed).toEqual([hi]);
  });
});

describe("properties", () => {
  const word = fc.constantFrom("ok", "a", "naïve", "日本語", "🙂", "$(x)", '"q"', "<b>", "x".repeat(45));
  const words = fc.array(word, { minLength: 1, maxLength: 6 }).map((list) => list.join(" "));
  const message = fc.record({ to: fc.constantFrom("bob", "*", "room:qa"), body: words });
  const piece = fc.oneof(
    message.map((relay) => ({ text: `@relay:${relay.to} ${relay.body}`, relays: [relay] })),
    message.map((relay) => ({ text: block(relay), relays: [relay] })),
    message.map(({ body }) => ({ text: `\`\`\`\n@relay:bob ${body}\n\`\`\``, relays: [] })),
    message.map(({ body }) => ({ text: `\\@relay:bob ${body}`, relays: [] })),
    words.map((text) => ({ text, relays: [] })),
  );
  const transcript = fc.array(piece, { maxLength: 10 }).map((pieces) => ({
    text: pieces.map(({ text }) => `${text}\n`).join(""),
    relays: pieces.flatMap(({ relays }) => relays),
  }));
  const colours = fc.infiniteStream(
    fc.constantFrom("", "", "", "\x1b[0m", "\x1b[1;31m", "\x1b[38;2;1;2;3m", "\x1b]8;;x\x1b\\", "\x1b[?25l"),
  );
  const columns = fc.integer({ min: 10, max: 90 });

  test("colours anywhere, any width and chunks split at every byte change nothing", async () => {
    const property = fc.asyncProperty(transcript, colours, columns, async ({ text, relays }, colour, width) => {
      const terminal = screen(width);
      await terminal.printByteByByte([...text].map((character) => colour.next().value + character).join(""));
      expect(terminal.settle()).toEqual(relays);
      expect(terminal.finish()).toEqual(relays);
    });
    await fc.assert(property, seeded);
  });

  test("looking at the screen between any two chunks changes nothing", async () => {
    const cuts = fc.array(fc.nat(400), { maxLength: 8 });
    const property = fc.asyncProperty(transcript, cuts, columns, async ({ text, relays }, sizes, width) => {
      const terminal = screen(width);
      let rest = Buffer.from(text.replaceAll("\n", "\r\n"));
      for (const size of [...sizes.map((size) => size % 60), rest.length]) {
        await terminal.emulator.write(rest.subarray(0, size));
        rest = rest.subarray(size);
        terminal.settle();
      }
      expect(terminal.finish()).toEqual(relays);
    });
    await fc.assert(property, seeded);
  });

  test("clearing the screen and printing everything again repeats nothing", async () => {
    const clears = fc.array(fc.constantFrom("\x1b[2J\x1b[3J\x1b[H", "\x1b[H\x1b[2J", "\x1b[H\x1b[J", "\x1bc"), {
      maxLength: 4,
    });
    const property = fc.asyncProperty(transcript, clears, async ({ text, relays }, redraws) => {
      const terminal = screen();
      for (const clear of ["", ...redraws]) {
        await terminal.print(clear + text);
        terminal.settle();
      }
      expect(terminal.finish()).toEqual(relays);
    });
    await fc.assert(property, seeded);
  });

  test("a line that grows by redraws above a spinner is sent once, whole", async () => {
    const property = fc.asyncProperty(words, async (body) => {
      const terminal = screen(400);
      const parts = body.split(" ");
      for (let frame = 1; frame < parts.length + 4; frame++) {
        const erase = frame > 1 ? "\x1b[2K\x1b[1A\x1b[2K\x1b[1A\x1b[2K\x1b[G" : "";
        await terminal.print(`${erase}@relay:bob ${parts.slice(0, frame).join(" ")}\nworking ${frame}\n`);
        terminal.scan();
      }
      expect(terminal.passed).toEqual([{ to: "bob", body }]);
    });
    await fc.assert(property, seeded);
  });

  test("escaped text sends nothing, wherever the program folds it", async () => {
    const property = fc.asyncProperty(transcript, columns, async ({ text }, width) => {
      const echo = escapeRelays(text).replaceAll("\n", " ");
      expect(await relaysIn(echo.replace(new RegExp(`.{${width}}`, "gu"), "$&\n"))).toEqual([]);
    });
    await fc.assert(property, seeded);
  });

  test("no bytes stop it from reading what follows a reset", async () => {
    const fragment = fc.oneof(
      fc.uint8Array({ maxLength: 12 }),
      fc
        .constantFrom("\x1b[", "\x1b]", "\x1bP", "3J", "9S", "2;4r", "?1049h", "\n", "```", "@relay:", "[[RELAY]]{")
        .map((text) => Buffer.from(text)),
    );
    const property = fc.asyncProperty(fc.array(fragment, { maxLength: 60, size: "max" }), async (fragments) => {
      const terminal = screen();
      await terminal.emulator.write(Buffer.concat(fragments));
      terminal.settle();
      await terminal.print("\x18\x1bc@relay:bob hi\n");
      expect(terminal.settle().at(-1)).toEqual(hi);
    });
    await fc.assert(property, { ...seeded, numRuns: 300 });
  });
});
