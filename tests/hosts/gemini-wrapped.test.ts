import { describeAdapter } from "@bridge-harness/testing/adapter";
import { cli, gemini } from "./gemini-subject.ts";

// The test's own tmux is hidden, so that only the wrapper can wake it.
describeAdapter("Wrapped Gemini CLI", { ...gemini, start: { wrapper: ["env", "-u", "TMUX", ...cli, "wrap"] } });
