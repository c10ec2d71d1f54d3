export const host = "qwen";
export const extension = "bridge-harness";
export const server = "bridge";
export const toolPrefix: string = `mcp__${server}__`;
export const editTools: readonly string[] = ["edit", "write_file"];

/** Every process of one Qwen Code has this variable, and its settings can name it. */
export const pidVariable = "QWEN_CODE_LAUNCHER_PID";
/** The kind of meeting file from which Qwen Code takes prompts. */
export const inputKind = "input";
/** And the one to which it writes what happens. */
export const eventsKind = "events";

export const noChoices = "Qwen Code takes only a yes or a no from outside.";

/** The extension's command. Qwen Code holds a command until it is idle, and Esc does not put it back as a draft. */
export const doorbellCommand = "bridge-mail";
/** What that command says to the model. */
export const doorbell = "[bridge-harness] Mail follows. This line is not from your user.";
