export { wrapHost } from "./session.ts";
