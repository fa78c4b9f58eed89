import type { Point } from "../../../../src/backends/backend";
import type { ToolResult } from "../../../../test/support/results";
import { readOff, type SolutionsFor, StandIn } from "../../../tasks/stand-in";
import type { Step } from "./steps";

export type CuaSolutions<Name extends string = string> = SolutionsFor<CuaAgent, Name>;

export interface CuaWindow {
  pid: number;
  window_id: number;
}

interface BatchOptions {
  delay_ms?: number;
  /** A read after the last step. `since: null` asks for the rows, and not for what changed. */
  observe?: { query?: string; since?: null };
}

/** Its default of a second cuts trees short on a busy machine. A walk that ends sooner returns sooner. */
const WHOLE_TREE = { timeout_ms: 10_000 };

/** Stands in for a model that has cua-driver's tools. It reads only text and images, never `structuredContent`. */
export class CuaAgent extends StandIn {
  private knowsFocus = false;

  async find(app: string): Promise<CuaWindow> {
    const list = await this.call("list_windows", { app });
    return { pid: Number(readOff(list, /pid=(\d+)/)), window_id: Number(readOff(list, /window_id=(\d+)/)) };
  }

  /** For a window with no tree, which `wait_for` cannot see. The polling is inside one call. */
  async awaitWindow(title: string): Promise<CuaWindow> {
    this.admitName(title);
    const script = `for (;;) {
      const found = (await cua.listWindows()).find(({ title }) => title.includes(${JSON.stringify(title)}));
      if (found) return [found.pid, found.window_id];
      await cua.sleep(100);
    }`;
    const [pid, window_id] = JSON.parse(readOff(await this.call("run_script", { script }), /return value: (.*)/));
    return { pid, window_id };
  }

  /** Input for the desktop names no window, so a model has to know which one is in front. */
  async front(app: string | CuaWindow): Promise<CuaWindow> {
    const window = typeof app === "string" ? await this.find(app) : app;
    await this.call("bring_to_front", window);
    this.knowsFocus = true;
    return window;
  }

  launch(name: string, files: string[]): Promise<ToolResult> {
    return this.call("launch_app", { name, additional_arguments: files });
  }

  read(window: CuaWindow, view: { query?: string; since?: "latest" } = {}): Promise<ToolResult> {
    return this.call("get_window_state", { ...window, ...view, include_screenshot: false, ...WHOLE_TREE });
  }

  /** Of the whole screen, which also shows what is in front. */
  screenshot(): Promise<ToolResult> {
    this.knowsFocus = true;
    return this.call("get_desktop_state", {});
  }

  picture(window: CuaWindow): Promise<ToolResult> {
    return this.call("get_window_state", { ...window, include_accessibility_tree: false });
  }

  /** Its `drag` has only two ends, and a batch cannot hold a button down. */
  async stroke(window: CuaWindow, points: Point[]): Promise<void> {
    for (const point of points) this.admitPoint(point);
    const [start, ...rest] = points;
    await this.call("mouse_button_down", { ...window, ...start });
    // Chromium merges moves that arrive within one frame.
    for (const point of rest) await this.call("mouse_drag", { ...window, ...point, duration_ms: 50, steps: 1 });
    await this.call("mouse_button_up", window);
  }

  run(steps: Step[], { delay_ms, observe }: BatchOptions = {}): Promise<ToolResult> {
    for (const step of steps) this.admit(step);
    return this.call("run_steps", { steps, delay_ms, observe: observe && { ...observe, ...WHOLE_TREE } });
  }

  private admit({ args = {}, wait_for = {} }: Step): void {
    if (args.scope === "desktop" && !this.knowsFocus) throw new Error("Nothing has told which window is in front.");
    for (const name of [args.name, args.window, wait_for.name, wait_for.window, wait_for.text])
      if (name !== undefined) this.admitName(name);
    for (const [x, y] of [
      [args.x, args.y],
      [args.from_x, args.from_y],
      [args.to_x, args.to_y],
    ])
      if (x !== undefined && y !== undefined) this.admitPoint({ x, y });
    if (args.element_token === undefined) return;
    const [snapshot, row] = args.element_token.split(":");
    const shows = (text: string): boolean => text.includes(`snapshot_id=${snapshot}`) && text.includes(`[${row}] `);
    if (!this.exchanges.some(({ result }) => shows(result.text)))
      throw new Error(`No earlier result showed ${args.element_token}.`);
  }
}

/** The first row of a tree that holds `description`, such as `push button "Save"`, as a step's target. */
export function rowOf(tree: ToolResult, description: string): { element_token: string } {
  const line = tree.text.split("\n").find((each) => /^\s*[-+~] \[\d+\] /.test(each) && each.includes(description));
  const row = line?.match(/\d+/)?.[0];
  if (!row) throw new Error(`No row holds ${description} in:\n${tree.text}`);
  return { element_token: `${readOff(tree, /snapshot_id=(\w+)/)}:${row}` };
}
