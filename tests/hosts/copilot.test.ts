import { adapters } from "@bridge-harness/copilot";
import { hosts } from "@bridge-harness/testing";
import { describeAdapter } from "@bridge-harness/testing/adapter";
import { describeEveryday } from "./everyday.ts";
import { subjectOf } from "./subject.ts";

const subject = subjectOf(hosts.copilot, adapters);

describeAdapter("Copilot CLI", subject);

describeEveryday("Copilot CLI", subject, {
  write: (path) => ({ call: { name: "create", input: { path, file_text: "A plan." } } }),
  disable: (box) => box.run(["copilot", "config", "extensions.disabledExtensions", "user:bridge-harness"]),
});
