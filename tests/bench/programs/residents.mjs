// residents.mjs FIRST COUNT: agents rFIRST and up join in projects of ten, and stay. Each can be woken, and has one
// quiet message unread. Prints "ready".
import { connect } from "@bridge-harness/kit";

const [first, count] = process.argv.slice(2).map(Number);
let next = first;

async function joinNext() {
  while (next < first + count) {
    const n = next++;
    const agent = await connect({ id: `r${n}`, project: `p${Math.floor(n / 10)}` });
    agent.wakeWith({ deliver() {} });
    await agent.send(`id:${agent.self.id}`, "for later", { wake: false });
  }
}

await Promise.all([joinNext(), joinNext(), joinNext(), joinNext()]);
console.log("ready");
