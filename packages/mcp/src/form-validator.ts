import type {
  JsonSchemaType,
  JsonSchemaValidator,
  jsonSchemaValidator,
} from "@modelcontextprotocol/sdk/validation/types.js";

/** Checks what a person filled in. Most agents never show a form, so its library is no part of their start-up. */
export class FormValidator implements jsonSchemaValidator {
  #library: jsonSchemaValidator | undefined;

  /** Must come before a form is shown, since the SDK cannot wait for `getValidator`. */
  async load(): Promise<void> {
    const { CfWorkerJsonSchemaValidator } = await import("@modelcontextprotocol/sdk/validation/cfworker");
    this.#library = new CfWorkerJsonSchemaValidator();
  }

  getValidator<T>(schema: JsonSchemaType): JsonSchemaValidator<T> {
    if (!this.#library) throw new Error("A form was shown before its validator was loaded.");
    return this.#library.getValidator(schema);
  }
}
