import { markdown, median } from "../suite";
import type { Cost, Run } from "./runner";

/** The most that the median task may take. */
export const TARGET = { calls: 3, bytes: 6_000 };

export function medianCost(costs: Cost[]): Cost {
  const of = (measure: keyof Cost): number => median(costs.map((cost) => cost[measure]));
  return { calls: of("calls"), bytes: of("bytes"), ms: of("ms") };
}

/** Each task's runs, as a row of medians, and then the median task. */
export function tableOf(runsByTask: Map<string, Run[]>): string {
  const row = (label: string, runs: Run[], { calls, bytes, ms }: Cost): string[] => [
    label,
    `${runs.filter(({ failure }) => !failure).length} of ${runs.length}`,
    ...[calls, Math.round(bytes), Math.round(ms)].map((amount) => amount.toLocaleString("en")),
  ];
  const all = [...runsByTask.values()];
  return markdown([
    ["Task", "Passes", "Calls", "Result bytes", "Tool time, ms"],
    ...[...runsByTask].map(([name, runs]) => row(name, runs, medianCost(runs))),
    row("**Median task**", all.flat(), medianCost(all.map(medianCost))),
  ]);
}
