import type { Line } from "./lines";

export interface Difference {
  sign: "+" | "-" | "~";
  line: Line;
}

/** What is new or changed, in the order of `after`, and then what is gone. */
export function diffLines(before: Line[], after: Line[]): Difference[] {
  const earlier = new Map(before.map((line) => [line.key, line]));
  const differences: Difference[] = [];
  for (const line of after) {
    const old = earlier.get(line.key);
    earlier.delete(line.key);
    if (old?.text !== line.text) differences.push({ sign: old ? "~" : "+", line });
  }
  return [...differences, ...[...earlier.values()].map((line): Difference => ({ sign: "-", line }))];
}
