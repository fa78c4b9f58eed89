import type { ToolResult } from "../../../../test/support/results";
import { readOff, type SolutionsFor, StandIn } from "../../../tasks/stand-in";
import type { Statement } from "./statements";

export type ScriptedSolutions<Name extends string = string> = SolutionsFor<ScriptingAgent, Name>;

/** Its default can end the walk of a large page. */
const SCRIPT_TIMEOUT_MS = 55_000;

/**
 * Stands in for a model that has cua-driver's tools, and must leave the person alone. It prefers `run_script` to
 * `run_steps`: the actions take as long, but the result is shorter and one walk of a tree can serve many of them.
 */
export class ScriptingAgent extends StandIn {
  /** Gives the lines that the script returned. */
  async script(...statements: Statement[]): Promise<string[]> {
    for (const { names = [] } of statements) for (const name of names) this.admitName(name);
    const script = statements.map(({ code }) => code).join(";");
    const result = await this.call("run_script", { script, timeout_ms: SCRIPT_TIMEOUT_MS });
    return JSON.parse(readOff(result, /return value: (.*)/)) ?? [];
  }

  /** For a single action, `run_steps` has the shorter result. */
  typeInto(app: string, text: string): Promise<ToolResult> {
    return this.call("run_steps", { steps: [{ type_text: { app, text } }] });
  }

  /** It cannot send a GTK app the keys that copy. */
  writeClipboard(text: string): Promise<ToolResult> {
    return this.call("clipboard_write", { text });
  }
}

/** The first group of `pattern` in the first of a script's lines that has it. */
export function pick(lines: string[], pattern: RegExp): string {
  const found = lines.map((line) => line.match(pattern)?.[1]).find((group) => group !== undefined);
  if (found === undefined) throw new Error(`Nothing fits ${pattern} in:\n${lines.join("\n")}`);
  return found;
}

/** Of the `nth` line of a `list` that holds `description`. */
export function tokenOf(lines: string[], description: string, nth = 0): string {
  return pick(lines.filter((line) => line.includes(description)).slice(nth), /^(\S+)/);
}
