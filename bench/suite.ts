/** A heading row, then rows of figures. The first column names each row. */
export type Table = string[][];

/** One table of the benchmark. A peer or a task is a further file in `suites/`, and a line in `main.ts`. */
export interface Suite {
  /** Selects it on the command line. */
  name: string;
  title: string;
  /** For a suite whose rounds take minutes. */
  maxRounds?: number;
  /** Throws when a witness does not see an effect: a wrong answer has no time. */
  run(rounds: number, only?: string[]): Promise<Table>;
}

/** The rows whose name holds one of the words of `--only`, or all. */
export function selected<Row extends { name: string }>(rows: Row[], only?: string[]): Row[] {
  return rows.filter(({ name }) => only?.some((word) => name.toLowerCase().includes(word.toLowerCase())) ?? true);
}

export function median(samples: number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = sorted.slice(Math.ceil(sorted.length / 2) - 1, Math.floor(sorted.length / 2) + 1);
  return middle.reduce((sum, sample) => sum + sample, 0) / middle.length;
}

export function figure(amount: number): string {
  return amount.toFixed(amount < 10 ? 1 : 0);
}

/** Markdown that also reads well in a terminal. */
export function markdown([heading = [], ...rows]: Table): string {
  const widths = heading.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)));
  const rule = widths.map((width, column) => (column === 0 ? "-" : ":").padStart(width, "-"));
  const pad = (cell: string, column: number): string => cell[column === 0 ? "padEnd" : "padStart"](widths[column] ?? 0);
  return [heading, rule, ...rows].map((row) => `| ${row.map(pad).join(" | ")} |`).join("\n");
}
