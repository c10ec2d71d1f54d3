import { hosts } from "@bridge-harness/testing";
import { describeAdapter } from "@bridge-harness/testing/adapter";
import { subject } from "./opencode-subject.ts";

describeAdapter("OpenCode 2", { ...subject, host: hosts.opencode2 });
