import type { Point, Rect } from "../../src/backends/backend";
import { contains } from "../../src/geometry";
import { Picture } from "../../test/support/picture";
import type { Caller, ToolResult } from "../../test/support/results";

export interface Exchange {
  tool: string;
  args: object;
  result: ToolResult;
  ms: number;
}

/** One tool's ways through the tasks of one app. */
export interface SolutionsFor<Model extends StandIn, Name extends string = string> {
  /** The element names that a model can guess without looking, such as a file dialog's Save button. */
  commonNames: string[];
  byTask: Record<Name, (agent: Model) => Promise<unknown>>;
}

const CELL_ADDRESS = /^[A-Z]+\d+$/;

/** Stands in for a model, with any tool. It refuses a name or a point that a model could not have known. */
export abstract class StandIn {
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

  /** In place of a model's eyes: where a colour is in a screenshot. Steps may use only points found this way. */
  async spot(screenshot: ToolResult, colour: string): Promise<Rect> {
    const box = (await Picture.of(screenshot)).find(colour);
    if (!box) throw new Error(`The screenshot shows nothing in ${colour}.`);
    this.spotted.push(box);
    return box;
  }

  /** The text of every result so far. */
  protected get transcript(): string {
    return this.exchanges.map(({ result }) => result.text).join("\n");
  }

  protected admitName(name: string): void {
    const known = [this.goal, this.transcript, ...this.commonNames].join("\n").toLowerCase();
    if (!CELL_ADDRESS.test(name) && !known.includes(name.toLowerCase()))
      throw new Error(`"${name}" is not in the goal, an earlier result or the app's common names.`);
  }

  protected admitPoint(point: Point): void {
    if (!this.spotted.some((box) => contains(box, point)))
      throw new Error(`${point.x},${point.y} is in nothing that was spotted in a screenshot.`);
  }

  protected async call(tool: string, args: object): Promise<ToolResult> {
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
