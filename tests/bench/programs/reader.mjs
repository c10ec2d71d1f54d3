// Joins as "reader", and prints its id with each message. With "hold", it never acknowledges one.
import { connect } from "@bridge-harness/kit";

const agent = await connect({ id: "reader" });
agent.listen(({ content }) => {
  console.log(`${agent.self.id} got ${content}`);
  return process.argv[2] === "hold" ? new Promise(() => {}) : undefined;
});
console.log("ready");
