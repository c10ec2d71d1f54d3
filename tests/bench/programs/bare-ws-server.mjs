// The least that `ws` and SQLite can do with the embedded broker's durability: WAL, synced commits, and group commit.
import { createServer } from "node:http";
import Database from "libsql";
import { WebSocketServer } from "ws";

const db = new Database("bare.db");
db.exec(
  "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; CREATE TABLE mail (seq INTEGER PRIMARY KEY, box, text)",
);
const [begin, commit, insert, remove] = [
  "BEGIN",
  "COMMIT",
  "INSERT INTO mail (box, text) VALUES (?, ?)",
  "DELETE FROM mail WHERE seq = ?",
].map((sql) => db.prepare(sql));
const sockets = new Map();
let afterCommit;

function inGroup() {
  if (afterCommit) return afterCommit;
  begin.run([]);
  afterCommit = [];
  setImmediate(() => {
    commit.run([]);
    for (const [socket, message] of afterCommit) socket.send(JSON.stringify(message));
    afterCommit = undefined;
  });
  return afterCommit;
}

const server = createServer().listen(process.env.BARE_SOCKET, () => console.log("ready"));
new WebSocketServer({ server }).on("connection", (socket, request) => {
  sockets.set(request.url.slice(1), socket);
  socket.on("error", console.error).on("message", (data) => {
    const { to, text, ack } = JSON.parse(data);
    const replies = inGroup();
    if (ack) return void remove.run([ack]);
    const seq = insert.run([to, text]).lastInsertRowid;
    replies.push([sockets.get(to), { seq, text }], [socket, { seq }]);
  });
});
