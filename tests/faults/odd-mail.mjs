// Entries that no reader may be handed, as a foreign, a broken or a later client would write them.

/** Marks those that a reader leaves in its mailbox for a later version, until they expire. */
export const staysStored = "odd mail that stays stored";

const setAside = "odd mail that is set aside";

/** Each makes a body from a well-formed message. */
export const oddBodies = {
  "deep data": (message) =>
    JSON.stringify({ ...message, content: setAside, data: "DATA" }).replace(
      '"DATA"',
      "[".repeat(5000) + "]".repeat(5000),
    ),
  "a field of the wrong type": (message) => JSON.stringify({ ...message, content: setAside, hops: "many" }),
  "another entry's id": (message) => JSON.stringify({ ...message, content: setAside, id: "another" }),
  "half a message": (message) => JSON.stringify(message).slice(0, 90),
  "no JSON": () => "\u0001\ufffd<html>",
  "no object": () => "null",
  "an unknown kind": (message) => JSON.stringify({ ...message, content: staysStored, kind: "poll" }),
  "a newer version": (message) => JSON.stringify({ ...message, content: staysStored, v: 99 }),
  "a required feature": (message) => JSON.stringify({ ...message, content: staysStored, requires: ["telepathy"] }),
};
