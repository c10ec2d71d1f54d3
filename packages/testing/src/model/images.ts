import type { ModelRequest } from "./script.ts";

/** The keys under which Anthropic's, OpenAI's and Gemini's APIs take an image. */
const imageKeys = new Set(["source", "image_url", "inlineData"]);

/** The images that a request holds as images. Base64 inside a text is none. */
export function imagesIn({ body }: ModelRequest): Buffer[] {
  const images: Buffer[] = [];
  JSON.stringify(body, (key, value) => {
    const encoded: unknown = imageKeys.has(key) && (value?.data ?? value?.url ?? value);
    if (typeof encoded === "string") images.push(Buffer.from(encoded.replace(/^data:.*?,/, ""), "base64"));
    return value;
  });
  return images;
}
