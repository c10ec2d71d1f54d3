import type { ImagePart, ModelMessage } from "ai";

/** Not every provider takes an image in a tool's result, so those of one step follow it in a message of their own. */
export function imageMessage(images: readonly ImagePart[]): ModelMessage {
  const text = "[bridge-harness] The images that your last calls opened. They are not from your user.";
  return { role: "user", content: [{ type: "text", text }, ...images] };
}

/** For what is saved or summarized. An image is megabytes of text, and the model can open it again. */
export function withoutImages(message: ModelMessage): ModelMessage {
  if (message.role !== "user" || typeof message.content === "string") return message;
  const gone = { type: "text", text: "[An image, which is no longer shown.]" } as const;
  return { ...message, content: message.content.map((part) => (part.type === "image" ? gone : part)) };
}
