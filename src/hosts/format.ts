export type Table = Record<string, unknown>;

/** A kind of config file. Both methods throw an error that names the cause. */
export interface Format {
  parse(text: string): unknown;
  /** `text` with `value` at `path`, or with nothing there for undefined. The rest of the text stays as it is. */
  set(text: string, path: string[], value: unknown): string;
}

export function isTable(value: unknown): value is Table {
  return Object.prototype.toString.call(value) === "[object Object]";
}

export function valueAt(root: unknown, path: string[]): unknown {
  return path.reduce((value, key) => (isTable(value) ? value[key] : undefined), root);
}

/** What `Format.set` does to text, done to a parsed value. */
export function withValue(root: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const table: Table = { ...(root as Table | undefined) };
  table[key] = withValue(table[key], rest, value);
  if (table[key] === undefined) delete table[key];
  return table;
}

export function lineBreakOf(text: string): string {
  return /\r\n|\n|\r/.exec(text)?.[0] ?? "\n";
}

export function splice(text: string, start: number, end: number, inserted = ""): string {
  return text.slice(0, start) + inserted + text.slice(end);
}
