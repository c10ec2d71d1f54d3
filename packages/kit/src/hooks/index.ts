export { type Meeting, meetingFile } from "./meeting.ts";
export { serveHooks } from "./server.ts";
