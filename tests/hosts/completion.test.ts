import { existsSync } from "node:fs";
import { join } from "node:path";
import { createSandbox, openTerminal, provideProgram } from "@bridge-harness/testing";
import { expect, onTestFinished, test } from "vitest";
import { cli } from "../core/world.ts";

/** Each start-up file holds the line that the manual gives, and a prompt. */
const shells = {
  bash: { file: ".bashrc", lines: ['eval "$(bridge-harness completion bash)"', "PS1='ready> '"] },
  zsh: {
    file: ".zshrc",
    lines: ["autoload -U compinit && compinit -u", 'eval "$(bridge-harness completion zsh)"', "PS1='ready> '"],
  },
  fish: {
    file: ".config/fish/config.fish",
    lines: [
      "bridge-harness completion fish | source",
      "function fish_prompt; echo 'ready> '; end",
      "set fish_autosuggestion_enabled 0",
    ],
  },
};

const cases = [
  ["inte", "interrupt"],
  ["share inv", "share invite"],
  ["read --json --pe", "read --json --peek"],
  ["worker add --model task w --permissions fu", "worker add --model task w --permissions full"],
  ["setup pi gem", "setup pi gemini"],
  ["send '$(touch ran)' --attach quar", "send '$(touch ran)' --attach quarterly.txt"],
];

test.each(Object.keys(shells))("Tab in %s completes commands, flags, their values, hosts and files", async (name) => {
  const box = await createSandbox();
  onTestFinished(() => box.close());
  await box.addCommand("bridge-harness", cli);
  await box.write(shells[name].file, `${shells[name].lines.join("\n")}\n`);
  await box.write(join(box.cwd, "quarterly.txt"), "");
  // Without this folder, fish reads every manual page in the background.
  await box.write(".local/share/fish/generated_completions/none", "");
  const terminal = await openTerminal(box, [name === "bash" ? name : await provideProgram(name), "-i"]);
  await terminal.shown("ready>");
  for (const [typed, completed] of cases) {
    await terminal.type(`bridge-harness ${typed}\t`);
    await terminal.shown(`bridge-harness ${completed}`);
    await terminal.keys("C-u");
  }
  expect((await box.run(["ls"])).stdout).toBe("quarterly.txt\n");
  expect(existsSync(join(box.bridgeHome, "broker.json"))).toBe(false);
});
