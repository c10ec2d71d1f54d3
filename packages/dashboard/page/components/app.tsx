import { entries, timeline } from "../state/live.ts";
import { pane, route } from "../state/view.ts";
import { Activity } from "./activity.tsx";
import { TaskBoard } from "./board.tsx";
import { Conversation } from "./conversation.tsx";
import { Needs } from "./needs.tsx";
import { Notices, Outcomes } from "./notices.tsx";
import { Report } from "./report.tsx";
import { ReviewDesk } from "./review-desk.tsx";
import { Roster } from "./roster.tsx";
import { TopBar } from "./top-bar.tsx";

/** In keyboard order. The style sheet gives each its place. */
export function App() {
  const { repository, change } = route.value;
  const desk = repository && change && <ReviewDesk key={repository + change} repository={repository} id={change} />;
  return (
    <div class={desk ? "app desk" : "app"} data-pane={pane.value}>
      {!desk && <Panes />}
      {!desk && <Needs />}
      <TopBar />
      <Notices />
      {!desk && <Roster />}
      {desk || <Main />}
      {!desk && <Activity />}
      <Outcomes />
    </div>
  );
}

function Main() {
  if (route.value.show === "report") return <Report />;
  return route.value.show === "tasks" ? <TaskBoard /> : <Conversation timeline={timeline.value} />;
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
      {tab("needs", "Needs you", entries.value.count)}
      {tab("agents", "Agents")}
      {tab("main", { tasks: "Tasks", report: "Report" }[route.value.show ?? ""] ?? "Messages")}
      {tab("activity", "Activity")}
    </nav>
  );
}
