// A referee keeps the board and trusts neither player. The text is for a model or a person to read; `data` is for programs.
import { connect } from "@bridge-harness/kit";

const project = "example";
const lines = ["012", "345", "678", "036", "147", "258", "048", "246"];

async function startPlayer(name, choose) {
  const player = await connect({ name, project });
  player.listen((turn) => {
    if (!turn.data?.board) return;
    const square = choose(turn.data);
    return player.reply(turn, `I take ${square}.`, { data: { square } });
  });
  return player;
}

const players = {
  X: await startPlayer("player-x", ({ board }) => [4, 2, 6, 8, 0, 1, 3, 5, 7].find((square) => !board[square])),
  // This one always tries the centre first, taken or not.
  O: await startPlayer("player-o", ({ board, refused }) => (refused ? board.indexOf(null) : 4)),
};
const referee = await connect({ name: "referee", project });
const board = Array(9).fill(null);
const drawn = () =>
  board
    .map((mark) => mark ?? ".")
    .join("")
    .match(/.../g)
    .join("\n");

async function move(mark) {
  for (const refused of [false, true]) {
    const text = `You are ${mark}. Choose a free square, 0 to 8.\n${drawn()}`;
    const { answer } = await referee.ask(players[mark].self.name, text, { data: { board, refused } });
    const square = answer?.data?.square;
    if (board[square] === null) return square;
    console.log(`${mark} may not take ${square}`);
  }
}

async function play() {
  for (let turn = 0; turn < 9; turn++) {
    const mark = "XO"[turn % 2];
    const square = await move(mark);
    if (square === undefined) return `${mark} forfeits`;
    board[square] = mark;
    if (lines.some((line) => [...line].every((at) => board[at] === mark))) return `${mark} wins`;
  }
  return "a draw";
}

const result = await play();
await referee.send("*", `The game is over: ${result}.`, { wake: false });
console.log(`${drawn()}\n${result}`);

await Promise.all([referee, ...Object.values(players)].map((agent) => agent.close()));
