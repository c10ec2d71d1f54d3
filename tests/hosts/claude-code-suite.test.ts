import { describeAdapter } from "@bridge-harness/testing/adapter";
import { withoutSocket, withSocket } from "./claude-code-subject.ts";

describeAdapter("Claude Code (inbox socket)", withSocket);
describeAdapter("Claude Code (doorbell hook)", withoutSocket);
