import type { Chart } from "../../src/protocol.ts";
import { dayOf, momentOf } from "../format.ts";

export function SpendingChart({ chart: { by, bars } }: { chart: Chart }) {
  const most = Math.max(...bars.map(({ amount }) => amount));
  const [first, peak] = [bars[0], bars.find(({ amount }) => amount === most)];
  if (!first || !peak || most === 0) return null;
  const when = by === "day" ? dayOf : momentOf;
  const told = ({ at, text }: Chart["bars"][number]) => `${when(at)}: ${text}`;
  const spent = bars.filter(({ text }) => text);
  return (
    <figure class="chart">
      <svg
        role="img"
        aria-label={`Spending by ${by}. ${spent.map(told).join("; ")}`}
        viewBox={`0 0 ${bars.length} 100`}
        preserveAspectRatio="none"
      >
        {spent.map((bar) => {
          const height = Math.max(2, (100 * bar.amount) / most);
          return (
            <rect key={bar.at} x={bars.indexOf(bar) + 0.1} y={100 - height} width={0.8} height={height}>
              <title>{told(bar)}</title>
            </rect>
          );
        })}
      </svg>
      <figcaption>
        <small>{when(first.at)}</small>
        <small>{`at most ${peak.text} in one ${by}`}</small>
        <small>now</small>
      </figcaption>
    </figure>
  );
}
