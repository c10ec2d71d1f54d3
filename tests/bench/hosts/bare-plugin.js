// The least that wakes OpenCode: what is written to a socket is a prompt to the session on screen.
import { createServer } from "node:net";

export default {
  id: "bare",
  async server({ client }) {
    let session;
    async function show() {
      const { id } = (await client.session.create({ body: {} })).data;
      await client.tui.publish({ body: { type: "tui.session.select", properties: { sessionID: id } } });
      return id;
    }
    async function wake(text) {
      session ??= await show();
      const parts = [{ type: "text", text: String(text) }];
      await client.session.promptAsync({ path: { id: session }, body: { parts } });
    }
    createServer((socket) => socket.on("data", wake)).listen(process.env.BARE_SOCKET);
    return {};
  },
};
