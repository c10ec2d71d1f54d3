import { provideProgram } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { newAccount } from "../setup/account.ts";
import { checkout } from "./machine.ts";

test("the workflows pass actionlint", async () => {
  const box = await newAccount();
  const files = [".github/workflows/ci.yml", ".github/workflows/release.yml", "examples/review.yml"];
  const outcome = await box.run([await provideProgram("actionlint"), ...files], { cwd: checkout });
  expect(outcome).toMatchObject({ code: 0, stdout: "" });
});
