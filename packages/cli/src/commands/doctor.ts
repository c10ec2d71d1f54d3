import type { Command } from "commander";

export function addDoctorCommands(program: Command): void {
  program
    .command("doctor")
    .description("check the broker, the hosts, the agents and their mail, and say how to mend what is wrong")
    .option("--wake <agent>", "also send this agent a message and wait for its turn to end; it costs one model turn")
    .option("--json", "print JSON")
    .action(async (flags) => (await import("../doctor/doctor.ts")).doctor(flags));
}
