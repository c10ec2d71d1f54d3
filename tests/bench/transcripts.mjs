// Counting a turn, and `peek`, with a long transcript of Claude Code's against a short one.
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "@bridge-harness/kit";
import { Recorder } from "@bridge-harness/kit/transcript";
import { createJiti } from "jiti";
import { atMost, cli, inSandbox, median, timed } from "./measuring.mjs";

const { transcriptAt } = await createJiti(import.meta.url).import("../../adapters/claude-code/src/transcript.ts");

/** A prompt and five requests, each with a tool's result of 20 kB. */
function turn(at) {
  const timestamp = new Date(at).toISOString();
  const user = (content) => ({ type: "user", timestamp, message: { content } });
  const answer = () => ({
    type: "assistant",
    timestamp,
    message: {
      id: randomUUID(),
      model: "scripted",
      content: [{ type: "tool_use", name: "Read", input: { file_path: "a.ts" } }],
      usage: { input_tokens: 100, output_tokens: 10 },
    },
  });
  const steps = [1, 2, 3, 4, 5].flatMap(() => [answer(), user([{ type: "tool_result", content: "x".repeat(20_000) }])]);
  return [user("Go on."), ...steps].map((line) => `${JSON.stringify(line)}\n`).join("");
}

async function conversation(box, megabytes) {
  const name = `agent-${megabytes}`;
  const file = join(box.root, `${name}.jsonl`);
  const past = turn(Date.now() - 60_000).repeat(10);
  for (let written = 0; written < megabytes * 1e6; written += past.length) appendFileSync(file, past);
  const agent = await connect({ env: box.env, cwd: box.cwd, name });
  box.defer(() => agent.close());
  return {
    /** As a process that has just resumed it, which is the most work. */
    async count() {
      const recorder = new Recorder(agent, box.env);
      const transcript = transcriptAt(file, Date.now());
      appendFileSync(file, turn(Date.now()));
      return timed(() => {
        recorder.follow(transcript);
        return recorder.close();
      });
    },
    peek: () =>
      timed(async () => {
        const { stdout, stderr } = await box.run([process.execPath, cli, "peek", name]);
        if (!stdout.includes("calls Read")) throw new Error(`peek showed nothing: ${stderr}`);
      }),
  };
}

/** The two take turns, so that a busy moment costs both the same. */
async function medians(runs, conversations, work) {
  const times = conversations.map(() => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, each] of conversations.entries()) times[index].push(await work(each));
  }
  return times.map(median);
}

export function measure() {
  return inSandbox(async (box) => {
    const both = [await conversation(box, 2), await conversation(box, 200)];
    const counting = await medians(41, both, (each) => each.count());
    const peeking = await medians(9, both, (each) => each.peek());
    return [
      atMost(1.5, "Counting a turn, with a transcript of 200 MB against 2 MB", "ms", ...counting),
      atMost(1.5, "`peek`, with the same two", "ms", ...peeking),
    ];
  });
}
