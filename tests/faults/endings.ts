// The checker's rule for requests: each gets exactly one ending.
import type { Verdict } from "./checker.ts";

/** `forgettable(from, to)`: a write that was confirmed in that time may have been lost in a crash of the broker. */
export function checkEndings(history, forgettable): Verdict {
  const violations = [];
  const figures = { requests: 0, replies: 0, closingWords: 0, noAnswers: 0, failures: 0, silences: 0, lateMail: 0 };
  const names = { reply: "replies", "closing-words": "closingWords", "no-answer": "noAnswers", failed: "failures" };
  let requestsUnsaved = 0;
  for (const request of requestsOf(history)) {
    const mail = firstArrivals(request.heard);
    const endings = mail.filter((each) => !isLateMail(each, mail, request));
    const isOwed = request.requested || (request.took.length > 0 && !request.refused);
    const broken = [
      endings.length > 1 && `two endings: ${request.name} got ${endings.map(wayOf).join(" and ")}`,
      isOwed && endings.length === 0 && (!request.maySayNothing || request.open) && `no ending: ${request.name}`,
    ].filter(Boolean);
    if (broken.length > 0 && request.wrote.some(({ from, at }) => forgettable(from, at))) requestsUnsaved++;
    else violations.push(...broken);
    if (new Set(request.heard.map(({ id, life }) => `${id} ${life}`)).size < request.heard.length) {
      violations.push(`repeat: ${request.agent} heard twice of ${request.name} with no crash of its own between`);
    }
    if (!isOwed) continue;
    figures.requests++;
    figures.lateMail += mail.length - endings.length;
    if (endings[0]) figures[names[wayOf(endings[0])]]++;
    else if (broken.length === 0) figures.silences++;
  }
  return { violations, figures: { ...figures, requestsUnsaved } };
}

const wayOf = ({ ending }) => ending ?? "reply";

/** Mail comes again, under the same id, after a crash of its reader. */
function firstArrivals(heard) {
  return heard.filter(({ id }, index) => heard.findIndex((other) => other.id === id) === index);
}

function isLateMail(message, mail, { took }): boolean {
  if (message.late) return true;
  if (message.ending) return false;
  // `ask` and the listener record side by side, so either order of the two counts.
  const earlier = mail.filter(
    (other) => other.at < message.at || (other.ending && other.timestamp < message.timestamp),
  );
  // A host that crashed is handed the request again, and its model may then reply to what had already ended.
  const wasRepeated = new Set(took.map(({ life }) => life)).size > 1;
  return earlier.some((other) => other.ending === "failed" || (wasRepeated && !other.late));
}

/** Each request with the events about it. Its id is known once its sender has heard it, or a host has taken it. */
function requestsOf(history) {
  const byName = new Map();
  const byId = new Map();
  for (const event of history) {
    const { type, request: name, requestId, agent, isQuestion } = event;
    if (type === "requesting") byName.set(name, { name, agent, isQuestion, took: [], heard: [], wrote: [] });
    else if (name && requestId) byId.set(requestId, byName.get(name));
    else if (name) byName.get(name).refused = event;
  }
  for (const event of history) {
    const request = byId.get(event.requestId);
    if (event.type === "turn") allowSilence(event.way, event.unanswered.map(byId.get, byId));
    else if (Array.isArray(request?.[event.type])) request[event.type].push(event);
    else if (request) request[event.type] = event;
  }
  return byName.values();
}

/** NO_REPLY sends nothing, and one sender's requests in one turn share the last one's ending. A question gets mail. */
function allowSilence(way: string, requests): void {
  if (way !== "silence" && way !== "words") return;
  for (const [index, request] of requests.entries()) {
    const isLast = !requests.slice(index + 1).some(({ agent }) => agent === request.agent);
    request.maySayNothing ||= !request.isQuestion && (way === "silence" || !isLast);
  }
}
