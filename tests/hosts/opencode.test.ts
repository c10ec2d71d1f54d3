import { describeAdapter } from "@bridge-harness/testing/adapter";
import { subject } from "./opencode-subject.ts";

describeAdapter("OpenCode", subject);
