import { expect, test } from "vitest";
import { FormValidator } from "../src/form-validator.ts";

test("accepts only what a form's schema allows", async () => {
  const forms = new FormValidator();
  await forms.load();
  const check = forms.getValidator({ type: "object", properties: { age: { type: "number" } }, required: ["age"] });
  expect([{ age: 3 }, { age: "three" }, {}].map((content) => check(content).valid)).toEqual([true, false, false]);
});
