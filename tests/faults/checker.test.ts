import { expect, test } from "vitest";
import { check } from "./checker.ts";
import { runWithFaults } from "./run.ts";

test.for([
  { flaw: "a reader acknowledges before it has the message", fault: "reader: kill at the worst moment" },
  { flaw: "the broker confirms before it stores", fault: "sender: kill at the worst moment" },
])("finds lost mail in a real run where $flaw", async ({ flaw, fault }) => {
  const { violations } = await runWithFaults({ broker: "embedded", seed: 1, messages: 100, faults: [fault], flaw });
  expect(violations).toContainEqual(expect.stringMatching(/^lost: /));
});

const sending = (key, to = "bob") => ({ type: "sending", agent: "ann", key, to });
const accepted = (key) => ({ type: "accepted", key, id: `id-${key}`, stored: ["bob"], full: [] });
const sent = (key, to = "bob") => [sending(key, to), accepted(key)];
const got = (key, more = {}) => ({ type: "got", agent: "bob", life: 0, keys: [key], ids: [`id-${key}`], ...more });
const refused = (key, code) => ({ type: "refused", key, code });
const acknowledged = (key) => ({ type: "acknowledged", agent: "bob", ids: [`id-${key}`] });
const crashed = (savedAt) => ({ type: "crashed", savedAt });
const held = (agent, from, to, kind = "name") => ({ type: "held", agent, kind, what: "gold", from, to });
const replaced = { type: "replaced", agent: "bob", life: 0 };
const stale = { connectedAt: 0 };

/** The rules that a history breaks. An event's time is its place in the list. */
function broken(events, survivesServerCrash = true) {
  const history = events.flat().map((event, at) => ({ at, connectedAt: at, ...event }));
  const { violations } = check(history, { readers: ["bob", "cy"], guarantees: { survivesServerCrash } });
  return violations.map((violation) => violation.split(":")[0]);
}

test.for([
  ["an accepted message that never arrives", "lost", [sent("a")]],
  ["a loss in a crash that the broker says it survives", "lost", [sent("a"), crashed(0)]],
  ["a message that overtakes an earlier one", "order", [sent("a"), sent("b"), got("b"), got("a")]],
  ["a repeat in one process", "repeat", [sent("a"), got("a"), got("a")]],
  ["a repeat under another id", "repeat", [sent("a"), got("a"), got("a", { life: 1, ids: ["other"] })]],
  ["a repeat of what was acknowledged", "repeat", [sent("a"), got("a"), acknowledged("a"), got("a", { life: 1 })]],
  ["a refused message that arrives", "unsent", [sending("a"), refused("a", "MAILBOX_FULL"), got("a")]],
  ["a message that nobody sent", "unsent", [got("a")]],
  ["room mail that skips a member", "misaddressed", [sent("a", "room:all"), got("a")]],
  ["mail that reaches a stranger", "misaddressed", [sent("a"), got("a"), got("a", { agent: "cy" })]],
  ["a name with two holders", "two holders", [held("ann", 0, 9), held("bob", 5, 6)]],
  [
    "a replaced reader that reads on",
    "two holders",
    [sent("a"), sent("b"), replaced, got("a", stale), got("b", stale)],
  ],
  ["an error that no fault explains", "failed", [sending("a"), refused("a", "UNKNOWN_RECIPIENT")]],
])("rejects %s", ([, rule, events]) => {
  expect(broken(events)).toEqual([rule]);
});

test.for([
  ["a repeat across a reader's crash", [sent("a"), sent("b"), got("a"), got("b"), got("a", { life: 1 })]],
  [
    "a send in doubt, whether it arrives or not",
    [sending("a"), refused("a", "BROKER_UNREACHABLE"), sending("b"), got("a")],
  ],
  ["a name that changes hands", [held("ann", 0, 4), held("bob", 5, 6)]],
])("accepts %s", ([, events]) => {
  expect(broken(events)).toEqual([]);
});

test("lets a broker that may forget lose only what came between its last save and its crash", () => {
  expect(broken([sent("a"), crashed(0)], false)).toEqual([]);
  expect(broken([sent("saved"), crashed(1.5)], false)).toEqual(["lost"]);
  expect(broken([crashed(-1), sent("later")], false)).toEqual(["lost"]);
  expect(broken([crashed(-1), held("ann", -1, 9), held("bob", 5, 6)], false)).toEqual(["two holders"]);
});

test("lets mail expire only if its own sender gave it a short life", () => {
  expect(broken([{ ...sending("a"), mayExpire: true }, accepted("a"), sent("b")])).toEqual(["lost"]);
});

const requested = (request = "r", isQuestion = false) => [
  { type: "requesting", agent: "ann", request, isQuestion },
  { type: "wrote", requestId: request, from: 0 },
  { type: "requested", request, requestId: request },
];
const took = (life = 0) => ({ type: "took", request: "r", requestId: "r", life });
const turn = (way, unanswered = ["r"]) => ({ type: "turn", way, unanswered });
const heard = (id, more = {}) => ({ type: "heard", requestId: "r", id, life: 0, ...more });
const reply = heard("reply");
const words = heard("words", { ending: "closing-words" });
const failure = heard("failure", { ending: "failed" });
const lateWords = heard("late", { ending: "closing-words", late: true });

test.for([
  ["nothing", "no ending", []],
  ["nothing after closing words", "no ending", [took(), turn("words")]],
  ["nothing after Esc", "no ending", [took(), turn("esc")]],
  ["only late words", "no ending", [lateWords]],
  ["NO_REPLY, and stays open", "no ending", [turn("silence"), { type: "open", requestId: "r" }]],
  ["a reply and closing words", "two endings", [reply, words]],
  ["a reply and then a failure", "two endings", [reply, failure]],
  ["closing words and then a reply", "two endings", [took(), words, reply]],
  ["a failure and words that are not marked late", "two endings", [failure, words]],
  ["one ending twice in one process", "repeat", [words, words]],
])("rejects a request that gets %s", ([, rule, events]) => {
  expect(broken([requested(), ...events])).toEqual([rule]);
});

test.for([
  ["a reply", [reply]],
  ["a failure and then a reply", [failure, reply]],
  ["a failure and late words", [failure, lateWords]],
  ["one ending again after a crash", [words, { ...words, life: 1 }]],
  ["a reply from each life of a host that was handed it twice", [took(0), reply, took(1), heard("again")]],
  ["NO_REPLY", [turn("silence")]],
  [
    "the ending of its sender's next request in the same turn",
    [requested("next"), turn("words", ["r", "next"]), { ...words, requestId: "next" }],
  ],
])("accepts a request that gets %s", ([, events]) => {
  expect(broken([requested(), ...events])).toEqual([]);
});

test("a question never ends in silence", () => {
  expect(broken([requested("r", true), turn("silence")])).toEqual(["no ending"]);
});

test("lets a broker that may forget lose an ending only with a write that it had not saved", () => {
  expect(broken([requested(), crashed(0)], false)).toEqual([]);
  expect(broken([requested(), crashed(1.5)], false)).toEqual(["no ending"]);
  expect(broken([requested(), crashed(0)])).toEqual(["no ending"]);
});
