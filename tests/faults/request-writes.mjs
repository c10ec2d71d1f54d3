import { selectBroker } from "@bridge-harness/connect/internal";
import { now } from "./history.mjs";
import { record, replacing } from "./life.mjs";

/** The real broker. It records when each write about a request was confirmed, which says what a crash may forget. */
export async function broker(options) {
  const real = await selectBroker(process.env)(options);
  async function noted(requestId, write) {
    const from = now();
    const result = await write();
    if (requestId) record("wrote", { requestId, from });
    return result;
  }
  function append(entry, mailboxes) {
    const { replyTo, question, expectsReply, id } = JSON.parse(entry.body);
    return noted(expectsReply ? id : (replyTo ?? question), () => real.mail.append(entry, mailboxes));
  }
  const put = (key, value) => noted(key[0] === "request" && key[2], () => real.records.put(key, value));
  return { ...real, mail: replacing(real.mail, { append }), records: replacing(real.records, { put }) };
}
