import { adapters } from "@bridge-harness/qwen";
import { hosts } from "@bridge-harness/testing";
import { describeAdapter } from "@bridge-harness/testing/adapter";
import { describeEveryday } from "./everyday.ts";
import { subjectOf } from "./subject.ts";

const subject = subjectOf(hosts.qwen, adapters);

describeAdapter("Qwen Code", subject);

describeEveryday("Qwen Code", subject, {
  write: (file_path) => ({ call: { name: "write_file", input: { file_path, content: "A plan." } } }),
  disable: (box) => box.run(["qwen", "extensions", "disable", "bridge-harness"]),
});
