// An agent in a process of its own, which prints a line when it is ready and one for each message.
import { connect } from "@bridge-harness/kit";

const agent = await connect();
const print = (value) => new Promise((resolve) => process.stdout.write(`${JSON.stringify(value)}\n`, resolve));
await print({ ready: agent.self.id });
agent.listen(async ({ id, content }) => {
  if (content === process.env.HANG_AT) await print({ hanging: true }).then(() => new Promise(() => {}));
  await print({ id, content });
});
process.stdin.resume();
