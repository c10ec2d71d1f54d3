import { type Command, Option } from "commander";
import { positiveNumber, repeatable } from "../input.ts";

export function addReviewCommands(program: Command): void {
  program
    .command("review")
    .description("have several hosts review a change, read-only and side by side")
    .argument("[commits]", "a commit, or a range such as main..HEAD (default: the uncommitted work)")
    .option("--task <id>", "instead, the change of this task")
    .option("--host <host>", "a reviewer, as HOST or HOST:MODEL; repeat it. The first choice is saved", repeatable)
    .option("--save", "make these hosts the saved choice")
    .option("--focus <text>", "what the reviewers should look at")
    .option("--exclude <pattern>", "leave out these files, as in .gitignore; may be repeated", repeatable)
    .option("--timeout <seconds>", "the longest that a reviewer may take (default: 600)", positiveNumber)
    .option("--json", "print JSON")
    .addOption(new Option("--markdown", "print Markdown, for a pull request").conflicts("json"))
    .addHelpText("after", "\nExits with 0 if all approve, 7 if one rejects, and otherwise 5 if one could not review.")
    .action(async (commits, flags) => (await import("../review/run.ts")).runReview(commits, flags));
}
