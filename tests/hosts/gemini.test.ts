import { describeAdapter } from "@bridge-harness/testing/adapter";
import { gemini } from "./gemini-subject.ts";

describeAdapter("Gemini CLI in tmux", gemini);
