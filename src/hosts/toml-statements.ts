import { parse } from "smol-toml";
import { isTable, type Table } from "./format";

/** A header or an assignment. It spans whole lines, from `start` to `end`. */
export interface Statement {
  start: number;
  end: number;
  /** The path of the header that it is, or that it stands under. */
  table: string[];
  /** The full path of what it defines. */
  path: string[];
  /** Where an assignment's value is, without the comment after it. */
  value?: { start: number; end: number };
}

export function parseToml(text: string): Table {
  return parse(text, { integersAsBigInt: "asNeeded" });
}

/**
 * Splits valid TOML. The parser reports no positions, so each boundary is the first at which it accepts the piece.
 * That leaves strings which hold `#`, `=` or a header to the parser.
 */
export function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let table: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + firstAccepted(text.slice(start), /(?<=\n)|$/g).length;
    const source = text.slice(start, end);
    if (/^\s*(#|$)/.test(source)) continue;
    if (/^\s*\[/.test(source)) {
      table = keysOf(parseToml(source));
      statements.push({ start, end, table, path: table });
      continue;
    }
    const key = firstAccepted(source, /=/g, "=0");
    const value = {
      start: end - source.slice(key.length + 1).trimStart().length,
      end: start + firstAccepted(source, /#|$/g).trimEnd().length,
    };
    statements.push({ start, end, table, path: [...table, ...keysOf(parseToml(`${key}=0`))], value });
  }
  return statements;
}

/** The shortest start of `text` that ends at a boundary and, with `ending` after it, is TOML. */
function firstAccepted(text: string, boundaries: RegExp, ending = ""): string {
  for (const { index } of text.matchAll(boundaries)) {
    if (isToml(text.slice(0, index) + ending)) return text.slice(0, index);
  }
  return text;
}

function isToml(text: string): boolean {
  try {
    parseToml(text);
    return true;
  } catch {
    return false;
  }
}

function keysOf(value: unknown): string[] {
  const [only] = isTable(value) ? Object.entries(value) : [];
  return only ? [only[0], ...keysOf(only[1])] : [];
}
