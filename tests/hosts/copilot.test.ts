import { adapters } from "@bridge-harness/copilot";
import { hosts } from "@bridge-harness/testing";
import { describeAdapter } from "@bridge-harness/testing/adapter";
import { describeEveryday } from "./everyday.ts";
import { subjectOf } from "./subject.ts";

const subject = subjectOf(hosts.copilot, adapters);

describeAdapter("Copilot CLI", {
  ...subject,
  // What Copilot CLI stores once its person has always allowed the extension here.
  async setup(box) {
    const tool_approvals = [{ kind: "extension-permission-access", extensionName: "user:bridge-harness" }];
    await box.write(".copilot/permissions-config.json", { locations: { [box.cwd]: { tool_approvals } } });
    return subject.setup(box);
  },
});

describeEveryday("Copilot CLI", subject, {
  write: (path) => ({ call: { name: "create", input: { path, file_text: "A plan." } } }),
  disable: (box) => box.run(["copilot", "config", "extensions.disabledExtensions", "user:bridge-harness"]),
});
