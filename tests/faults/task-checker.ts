const endings = ["done", "failed", "cancelled"];

/** What a run's history and its final board show to be broken, a line each. */
export function checkTasks(events, board): string[] {
  const violations = [];
  const of = (type: string, task?: string) =>
    events.filter((each) => each.type === type && (!task || each.task === task));
  const distinct = (list, field: string) => new Set(list.map((each) => each[field])).size;

  for (const { agent, detail } of of("failed")) violations.push(`${agent} crashed: ${detail}`);
  for (const { task, title } of of("added")) {
    if (board.find(({ id }) => id === task)?.title !== title) violations.push(`${task} was added and is lost`);
  }
  if (distinct(board, "title") < board.length) violations.push("a task was added twice");

  for (const { id, state, result, assignee, attempts, after } of board) {
    const fault = (text: string) => violations.push(`${id} ${text}`);
    const [took, told] = [of("took", id), of("told", id)];
    if (!endings.includes(state)) fault(`is still ${state}`);
    // The board lets a holder end a task that it has ended in the same way again, so what counts is the outcome.
    for (const other of [...of("ended", id), ...of("seen", id)]) {
      if (other.state !== state || (other.result ?? null) !== result)
        fault(`has two endings: ${other.state} and ${state}`);
    }
    for (const handover of new Set(took.map((each) => each.handover))) {
      const holders = took.filter((each) => each.handover === handover);
      if (distinct(holders, "agent") > 1) fault("had two holders at once");
    }
    if (distinct(took, "handover") > attempts) fault("was handed out more often than it says");
    if (state === "cancelled") {
      if (told.length > 0) fault("was cancelled by its author, who was told of an ending");
      continue;
    }
    if (result && result.split(" ")[1] !== assignee) fault(`was ended by one that ${assignee} had replaced`);
    if (distinct(told, "message") !== 1) fault(`told its author ${distinct(told, "message")} endings`);
    if (told.some(({ content }) => !content.includes(result))) fault("told its author another result");
    for (const earlier of board.filter((each) => after.includes(each.id))) {
      const handed = took.filter(({ content }) => content.startsWith(`Task ${id}:`));
      if (handed.some(({ content }) => !content.includes(earlier.result)))
        fault(`began without ${earlier.id}'s result`);
    }
  }
  return violations;
}
