import { describeAdapter } from "@bridge-harness/testing/adapter";
import { withRepeats } from "../repeats.ts";
import { withoutSocket, withSocket } from "./claude-code-subject.ts";

for (const [route, subject] of withRepeats([["inbox socket", withSocket]], [["doorbell hook", withoutSocket]])) {
  describeAdapter(`Claude Code (${route})`, subject);
}
