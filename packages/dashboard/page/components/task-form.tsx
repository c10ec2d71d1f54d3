import { kept } from "../state/kept.ts";
import { agents, isPerson } from "../state/live.ts";
import { act, isPending } from "../state/outcomes.ts";
import { newId } from "../state/server.ts";

const adding = "Add task";
const blank = { text: "", to: "", after: "", key: "" };
/** By repository. The key changes with each edit, so that adding the same draft again adds nothing. */
const drafts = kept<Record<string, typeof blank>>("task-drafts", {});

export function TaskForm({ repository }: { repository: string }) {
  const { text, to, after, key } = drafts.value[repository] ?? blank;
  const takers = agents.value.filter((agent) => agent.repository === repository && !isPerson(agent));
  const roles = takers.flatMap(({ role, origin }) => (role && !origin ? `role:${role}` : []));
  const addresses = new Set([...takers.map(({ name }) => name), ...roles, ...(to ? [to] : [])]);
  const isOff = isPending(adding) || text.trim() === "";

  function edit(change: Partial<typeof blank>) {
    drafts.value = { ...drafts.value, [repository]: { text, to, after, ...change, key: newId() } };
  }

  async function submit(event: Event) {
    event.preventDefault();
    const [title = "", ...details] = text.trim().split("\n");
    const order = { repository, key, title, details: details.join("\n"), to, after: after.split(/\s+/) };
    if (!isOff && (await act(adding, "add-task", order))) edit(blank);
  }

  return (
    <form class="composer new-task" onSubmit={submit}>
      <textarea
        rows={text.includes("\n") ? 4 : 1}
        dir="auto"
        aria-label="New task"
        aria-keyshortcuts="w"
        placeholder="New task: a title, then any details"
        value={text}
        readOnly={isPending(adding)}
        onInput={({ currentTarget }) => edit({ text: currentTarget.value })}
        onKeyDown={(event) => {
          if (event.key === "Enter" && !event.shiftKey && !event.isComposing) void submit(event);
          if (event.key === "Escape") event.currentTarget.blur();
        }}
      />
      <select aria-label="For" value={to} onChange={({ currentTarget }) => edit({ to: currentTarget.value })}>
        <option value="">For anyone</option>
        {[...addresses].map((address) => (
          <option key={address}>{address}</option>
        ))}
      </select>
      <input
        aria-label="After tasks"
        placeholder="After t1, t2"
        value={after}
        onInput={({ currentTarget }) => edit({ after: currentTarget.value })}
      />
      <button type="submit" class="primary" disabled={isOff}>
        {adding}
      </button>
    </form>
  );
}
