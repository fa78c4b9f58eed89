import { stringify, TomlError } from "smol-toml";
import { type Format, isTable, lineBreakOf, splice, type Table, valueAt, withValue } from "./format";
import { parseToml, type Statement, statementsOf } from "./toml-statements";

export const toml: Format = {
  parse(text: string): unknown {
    try {
      return parseToml(text);
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      // The rest of the message quotes the file, which may hold secrets.
      const cause = error.message.split("\n")[0]?.replace("Invalid TOML document: ", "");
      throw new Error(`line ${error.line} is not valid TOML (${cause})`);
    }
  },
  set,
};

function set(text: string, path: string[], value: unknown): string {
  const statements = statementsOf(text);
  const defining = statements.filter((statement) => startsWith(statement.path, path));
  if (value === undefined && defining.length > 0) return defining.reduceRight(remove, text);

  const holder = statements.find((statement) => statement.value && startsWith(path, statement.path));
  if (holder?.value) {
    if (holder.path.length === 1) {
      throw new Error(`${holder.path[0]} is one inline table, where each server needs a [${holder.path[0]}.NAME]`);
    }
    const held = withValue(valueAt(parseToml(text), holder.path), path.slice(holder.path.length), value);
    return splice(text, holder.value.start, holder.value.end, inline(held));
  }

  if (value === undefined) return text;
  if (isTable(value)) return appendSection(text, path, value);
  const parent = path.slice(0, -1);
  const neighbour = statements.findLast((each) => startsWith(each.path, parent) && startsWith(parent, each.table));
  if (!neighbour) return set(text, parent, withValue({}, path.slice(-1), value));
  return insertLines(text, neighbour.end, [assignment(path.slice(neighbour.table.length), value)]);
}

/** A header takes with it the empty line that sets it apart. */
function remove(text: string, { start, end, value }: Statement): string {
  const gap = value ? "" : (/(?<=\n)\r?\n$/.exec(text.slice(0, start))?.[0] ?? "");
  return splice(text, start - gap.length, end);
}

function appendSection(text: string, path: string[], table: Table): string {
  const assignments = Object.entries(table).map(([key, value]) => assignment([key], value));
  return insertLines(text, text.length, [...(text ? [""] : []), `[${dotted(path)}]`, ...assignments]);
}

function insertLines(text: string, at: number, lines: string[]): string {
  const eol = lineBreakOf(text);
  const lead = at === 0 || text[at - 1] === "\n" ? "" : eol;
  return splice(text, at, at, lead + lines.join(eol) + eol);
}

function assignment(path: string[], value: unknown): string {
  return `${dotted(path)} = ${inline(value)}`;
}

function dotted(path: string[]): string {
  return path.map((key) => (/^[\w-]+$/.test(key) ? key : inline(key))).join(".");
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (!isTable(value)) return stringify({ v: value }).slice("v = ".length).trimEnd();
  const assignments = Object.entries(value).map(([key, each]) => assignment([key], each));
  return `{ ${assignments.join(", ")} }`;
}

function startsWith(path: string[], start: string[]): boolean {
  return start.every((key, index) => path[index] === key);
}
