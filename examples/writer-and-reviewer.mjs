// A writer asks a reviewer until the draft is approved. Both are scripted; a real agent called "reviewer" would do as well.
import { connect } from "@bridge-harness/kit";

const project = "example";
const writer = await connect({ name: "writer", project });
const reviewer = await connect({ name: "reviewer", project });

reviewer.listen((draft) => {
  const filler = /\b(very|really|just) /.exec(draft.content)?.[1];
  return reviewer.reply(draft, filler ? `Cut "${filler}".` : "Approved.", { data: { cut: filler } });
});

let draft = "The bridge is very small and it really just works.";
for (;;) {
  console.log(`writer: ${draft}`);
  const { answer, outcome } = await writer.ask(reviewer.self.name, draft);
  if (!answer) throw new Error(`The reviewer did not answer: ${outcome}`);
  console.log(`reviewer: ${answer.content}`);
  if (!answer.data.cut) break;
  draft = draft.replace(`${answer.data.cut} `, "");
}

await Promise.all([writer.close(), reviewer.close()]);
