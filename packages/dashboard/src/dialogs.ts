import type { Person } from "./person.ts";
import type { DialogDecision } from "./protocol.ts";

/** The need's id stands for the request that the page showed, so the answer can fall on no other. */
export async function answerDialog(person: Person, decision: DialogDecision): Promise<void> {
  const { need, allows, reason } = decision;
  const address = `id:${decision.agent}`;
  // Only the home's own person can answer, whatever name they write under.
  const agent = await person.connect({}, true);
  try {
    const { request } = (await agent.dialogsOf(address)).find(({ id }) => id === need) ?? {};
    const questions = request?.kind === "questions" ? request.questions : [];
    const choices = decision.choices.map((chosen, index) => questions[index]?.choices[chosen] ?? "");
    await agent.answerDialog(address, need, allows ? { decision: "allow", choices } : { decision: "deny", reason });
  } finally {
    await agent.close();
  }
}
