import type { Point, Rect } from "../../src/backends/backend";
import { contains } from "../../src/geometry";
import type { Place, Step } from "../../src/service/actions/step";
import { Picture } from "../../test/support/picture";
import type { Caller, ToolResult } from "../../test/support/results";

export interface Exchange {
  tool: string;
  args: object;
  result: ToolResult;
  ms: number;
}

/** Deskhand's way through one task. */
export type Solution = (agent: Agent) => Promise<unknown>;

export interface Solutions<Name extends string = string> {
  /** The element names that a model can guess without looking, such as a file dialog's Save button. */
  commonNames: string[];
  byTask: Record<Name, Solution>;
}

const CELL_ADDRESS = /^[A-Z]+\d+$/;

/** Stands in for a model. It refuses a ref, a name or a point that a model in its place could not have known. */
export class Agent {
  readonly exchanges: Exchange[] = [];
  private readonly spotted: Rect[] = [];

  constructor(
    readonly goal: string,
    private readonly commonNames: string[],
    private readonly caller: Caller,
    private readonly onExchange?: (exchange: Exchange) => void,
  ) {}

  /** The absolute paths in the goal. */
  get paths(): string[] {
    return this.goal.match(/(?<= )\/[\w./-]*\w/g) ?? [];
  }

  observe(args: { app?: string; query?: string; role?: string; ref?: string }): Promise<ToolResult> {
    this.admit({ ref: args.ref });
    return this.call("computer_observe", args);
  }

  screenshot(app: string): Promise<ToolResult> {
    return this.call("computer_screenshot", { app });
  }

  act(app: string, ...steps: Step[]): Promise<ToolResult> {
    for (const step of steps) for (const place of [step, step.to ?? {}, ...(step.via ?? [])]) this.admit(place);
    return this.call("computer_act", { app, steps });
  }

  window(action: "launch" | "close" | "quit", app: string, files?: string[]): Promise<ToolResult> {
    return this.call("computer_window", { action, app, files });
  }

  /** In place of a model's eyes: where a colour is in a screenshot. Steps may use only points found this way. */
  async spot(screenshot: ToolResult, colour: string): Promise<Rect> {
    const box = (await Picture.of(screenshot)).find(colour);
    if (!box) throw new Error(`The screenshot shows nothing in ${colour}.`);
    this.spotted.push(box);
    return box;
  }

  private admit({ ref, name, x, y }: Place): void {
    const read = this.exchanges.map(({ result }) => result.text).join("\n");
    if (ref !== undefined && !new RegExp(`^([+~] )?${ref} `, "m").test(read))
      throw new Error(`No earlier result showed ${ref}.`);
    const known = [this.goal, read, ...this.commonNames].join("\n").toLowerCase();
    if (name !== undefined && !CELL_ADDRESS.test(name) && !known.includes(name.toLowerCase()))
      throw new Error(`"${name}" is not in the goal, an earlier result or the app's common names.`);
    const point: Point | undefined = x === undefined || y === undefined ? undefined : { x, y };
    if (point && !this.spotted.some((box) => contains(box, point)))
      throw new Error(`${x},${y} is in nothing that was spotted in a screenshot.`);
  }

  private async call(tool: string, args: object): Promise<ToolResult> {
    const start = performance.now();
    const result = await this.caller.call(tool, args);
    const exchange = { tool, args, result, ms: performance.now() - start };
    this.exchanges.push(exchange);
    this.onExchange?.(exchange);
    if (result.isError) throw new Error(`${tool} failed:\n${result.text}`);
    return result;
  }
}

/** The first group of `pattern` in a result: what a model would read off it. */
export function readOff({ text }: ToolResult, pattern: RegExp): string {
  const found = text.match(pattern)?.[1];
  if (found === undefined) throw new Error(`Nothing fits ${pattern} in:\n${text}`);
  return found;
}
