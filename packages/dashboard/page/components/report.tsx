import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { ShownReport } from "../../src/protocol.ts";
import { count, listed, momentOf, shortCommit } from "../format.ts";
import { kept } from "../state/kept.ts";
import { unknown } from "../state/live.ts";
import { usePolled } from "../state/polled.ts";
import { useRepository } from "../state/repository.ts";
import { call } from "../state/server.ts";
import { linkTo } from "../state/view.ts";
import { BudgetMeter } from "./budget.tsx";
import { SpendingChart } from "./chart.tsx";
import { RepositoryChoice } from "./repository-choice.tsx";
import { TeamRow } from "./team.tsx";

/** By repository, the last look before this tab's. Reading a report, or reloading it, must not empty it. */
const lastLooks = kept<Record<string, number>>("last looks", {});

export function Report() {
  const teams = usePolled("teams", {}, 3000).value;
  const { repository, repositories } = useRepository(teams?.map((team) => team.repository) ?? "unread");
  const period = useSignal<{ days: number; since?: number }>({ days: 0 });
  const since = period.value.since ?? lastLooks.peek()[repository ?? ""];
  const { value, problem } = usePolled("report", repository ? { repository, since } : undefined, 3000);
  const report = value?.repository === repository ? value : undefined;
  useEffect(() => {
    if (!report || document.hidden) return;
    const { repository, since, until } = report;
    lastLooks.value = { [repository]: since, ...lastLooks.value };
    // If this fails, the next report only begins earlier.
    void Promise.allSettled([call("looked", { repository, until })]);
  }, [report]);
  return (
    <main>
      <header class="heading">
        <h2>Report</h2>
        <p>{report && `since ${momentOf(report.since)}`}</p>
        <RepositoryChoice show="report" repository={repository} repositories={repositories} />
        <select
          aria-label="Period"
          value={period.value.days}
          onChange={({ currentTarget }) => {
            const days = Number(currentTarget.value);
            period.value = { days, since: days > 0 ? Date.now() - days * 86_400_000 : undefined };
          }}
        >
          <option value={0}>Since you last looked</option>
          <option value={1}>Last 24 hours</option>
          <option value={7}>Last 7 days</option>
        </select>
      </header>
      <div class="report" tabindex={0}>
        {problem && <p class="beginning">The report could not be read. {problem}</p>}
        {teams?.map((team) => team.repository === repository && <TeamRow key={team.key} team={team} />)}
        {report && <Work report={report} />}
        {report && <Cost report={report} />}
        {!report && !problem && <p class="beginning">{unknown.value}</p>}
      </div>
    </main>
  );
}

function Work({ report: { repository, landed, notLanded, branches, delays } }: { report: ShownReport }) {
  const rework = (rounds: number) => rounds > 0 && `${count(rounds, "round")} of rework`;
  const rest = ({ count: all, tasks }: { count: number; tasks: readonly unknown[] }) =>
    all > tasks.length && (
      <a class="link" href={linkTo({ show: "tasks", repository })}>
        And {(all - tasks.length).toLocaleString()} more on the board
      </a>
    );
  return (
    <>
      <Part title="Landed" figure={landed.count.toLocaleString()}>
        {landed.count === 0 && <p class="hint">Nothing has landed in this time.</p>}
        {landed.tasks.map(({ id, title, assignee, commit = "", size, rounds, cost, notes }) => (
          <Item
            key={id}
            id={id}
            title={title}
            href={linkTo({ show: "tasks", repository, change: id })}
            note={notes.join("\n")}
          >
            {listed(
              assignee,
              shortCommit(commit),
              size && `${count(size.files, "file")}, +${size.added} −${size.removed}`,
              rework(rounds),
              cost,
            )}
          </Item>
        ))}
        {rest(landed)}
        {branches.map(({ into, base, ahead, baseCheck, mergeCommand }) => (
          <p key={into} class="branch">
            {ahead > 0 ? `${into} is ${count(ahead, "commit")} ahead of ${base}: ` : `${into} is merged. `}
            {ahead > 0 && <code>{mergeCommand}</code>}
            {baseCheck === "failed" && <small class="note"> The check fails on {base} itself.</small>}
          </p>
        ))}
      </Part>
      {notLanded.count > 0 && (
        <Part title="Not landed" figure={notLanded.count.toLocaleString()}>
          {notLanded.tasks.map(({ id, title, standing, why, branch, rounds, cost }) => (
            <Item key={id} id={id} title={title} href={linkTo({ show: "tasks", repository, at: id })} note={why}>
              {listed(standing, branch, rework(rounds), cost)}
            </Item>
          ))}
          {rest(notLanded)}
        </Part>
      )}
      {delays.length > 0 && (
        <Part title="Time lost">
          {delays.map((delay) => (
            <small key={delay}>{delay}</small>
          ))}
        </Part>
      )}
    </>
  );
}

function Cost({ report: { cost, agents, budgets, chart, estimateNote } }: { report: ShownReport }) {
  return (
    <Part title="Cost" figure={cost}>
      {budgets.map((budget) => (
        <BudgetMeter key={budget.id} budget={budget} />
      ))}
      <SpendingChart chart={chart} />
      {agents.map(({ name, spent }) => (
        <small key={name}>
          <b>{name}</b> {spent}
        </small>
      ))}
      <small>{cost ? estimateNote : "No request has been counted in this time."}</small>
    </Part>
  );
}

function Part({ title, figure, children }: { title: string; figure?: string; children: ComponentChildren }) {
  return (
    <section aria-label={title}>
      <h3>
        {title} <span>{figure}</span>
      </h3>
      {children}
    </section>
  );
}

function Item({
  id,
  title,
  href,
  note,
  children,
}: {
  id: string;
  title: string;
  href: string;
  note?: string;
  children: string;
}) {
  return (
    <div class="reported">
      <code>{id}</code>
      <a href={href} dir="auto">
        {title}
      </a>
      <small>{children}</small>
      {note && <small class="note">{note}</small>}
    </div>
  );
}
