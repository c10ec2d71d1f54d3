import { needs, timeline } from "../state/live.ts";
import { pane, route } from "../state/view.ts";
import { Activity } from "./activity.tsx";
import { TaskBoard } from "./board.tsx";
import { Conversation } from "./conversation.tsx";
import { Needs } from "./needs.tsx";
import { Notices, Outcomes } from "./notices.tsx";
import { Roster } from "./roster.tsx";
import { TopBar } from "./top-bar.tsx";

/** In keyboard order. The style sheet gives each its place. */
export function App() {
  return (
    <div class="app" data-pane={pane.value}>
      <Panes />
      <Needs />
      <TopBar />
      <Notices />
      <Roster />
      {route.value.show === "tasks" ? <TaskBoard /> : <Conversation timeline={timeline.value} />}
      <Activity />
      <Outcomes />
    </div>
  );
}

/** The tabs of a narrow window. */
function Panes() {
  const tab = (name: typeof pane.value, label: string, count = 0) => (
    <button type="button" name={name} aria-pressed={pane.value === name} onClick={() => (pane.value = name)}>
      {label} {count > 0 && <b class="badge alarm">{count}</b>}
    </button>
  );
  return (
    <nav class="panes" aria-label="Panes">
      {tab("needs", "Needs you", needs.value.length)}
      {tab("agents", "Agents")}
      {tab("main", route.value.show === "tasks" ? "Tasks" : "Messages")}
      {tab("activity", "Activity")}
    </nav>
  );
}
