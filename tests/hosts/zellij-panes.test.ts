import { openTerminal, provideProgram } from "@bridge-harness/testing";
import { paneCases } from "../terminal/pane-cases.ts";

paneCases(async (box) => {
  await box.addCommand("zellij", [await provideProgram("zellij")]);
  await box.write(".config/zellij/config.kdl", "show_startup_tips false\nshow_release_notes false\n");
  const terminal = await openTerminal(box, ["zellij", "--session", "panes"]);
  await terminal.shown("Pane #1");
  return { ...box.env, ZELLIJ: "0", ZELLIJ_SESSION_NAME: "panes" };
});
