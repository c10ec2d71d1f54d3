import { printable } from "@bridge-harness/system";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeEnvelope } from "../src/protocol/envelope.ts";
import { agentName, parseAddress, roomName, suggestion } from "../src/protocol/names.ts";

const seeded = { seed: 7, numRuns: 2000 };
const pieces = (...parts: string[]) =>
  fc
    .array(fc.oneof(fc.constantFrom(...parts), fc.string({ unit: "binary", maxLength: 3 })), { maxLength: 6 })
    .map((all) => all.join(""));

describe("addresses", () => {
  test.each(["bob", "@Bob", " agent: bob ", "AGENT:@BOB", "bob\r\n"])("takes %j for bob", (typed) => {
    expect(parseAddress(typed)).toEqual({ type: "agent", name: "bob" });
  });

  test.each([
    ["*", "lobby"],
    ["room:*", "lobby"],
    ["#Code Review", "code-review"],
    [" Room : #e\u0301te\u0301 ", "été"],
  ])("takes %j for room %s", (typed, room) => {
    expect(parseAddress(typed)).toEqual({ type: "room", room });
  });

  test("any text is either refused with the cause or gives a name that stays the same when typed again", () => {
    const property = fc.property(pieces("agent:", "room:", "id:", "@", "#", "*", " ", "\n", "İ", "É"), (typed) => {
      let address: ReturnType<typeof parseAddress>;
      try {
        address = parseAddress(typed);
      } catch (error) {
        expect(error.code).toBe("INVALID_INPUT");
        return;
      }
      const name = address.name ?? address.id;
      expect(name ? agentName(name) : roomName(address.room)).toBe(name ?? address.room);
    });
    fc.assert(property, seeded);
  });

  test("refuses a huge name", () => {
    expect(() => parseAddress(`a${" ".repeat(5_000_000)}b`)).toThrow(/longer than 64/);
  });

  test("suggests near matches", () => {
    expect(suggestion("bbo", ["alice", "bob", "reviewer"])).toBe('Did you mean "bob"?');
  });
});

test.each([0, 1.5, "2", null, 2 ** 53])("an envelope with the version %j is garbage, not newer", (v) => {
  expect(decodeEnvelope(JSON.stringify({ v }))).toMatchObject({ kind: "unreadable" });
});

test("no body makes the envelope's decoder throw", () => {
  const envelope = fc.record({
    v: fc.constantFrom(1, 2),
    kind: fc.constantFrom("message", "receipt", "release"),
    id: fc.jsonValue(),
  });
  const body = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.json(),
    envelope.map((value) => JSON.stringify(value)),
  );
  fc.assert(
    fc.property(body, (text) => void expect(["unreadable", "newer"]).toContain(decodeEnvelope(text).kind)),
    seeded,
  );
});

test("printable text has no control character but tab and line ends, and the same length", () => {
  const property = fc.property(pieces("\u001b", "\r", "\n", "\0", "\u009b", "\u202e"), (text) => {
    expect(printable(text).replace(/\t|\r?\n/g, "")).not.toMatch(/[\p{Cc}\u202e]/u);
    expect(printable(text)).toHaveLength(text.length);
  });
  fc.assert(property, seeded);
});
