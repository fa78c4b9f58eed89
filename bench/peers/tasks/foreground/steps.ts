import type { Point } from "../../../../src/backends/backend";

/** What a step acts on or waits for, in cua-driver's words. */
export interface Target {
  app?: string;
  window?: string;
  role?: string;
  name?: string;
  text?: string;
  nth?: number;
  element_token?: string;
}

interface Arguments extends Target, Partial<Point> {
  scope?: "desktop";
  delivery_mode?: "foreground";
  key?: string;
  keys?: string[];
  value?: string;
  count?: number;
  from_x?: number;
  from_y?: number;
  to_x?: number;
  to_y?: number;
  duration_ms?: number;
  steps?: number;
}

/** One step of `run_steps`. */
export interface Step {
  tool?: "click" | "set_value" | "type_text" | "press_key" | "hotkey" | "drag";
  args?: Arguments;
  wait_for?: Target;
}

/**
 * Input for the desktop goes to whatever has the focus or is under the pointer, and is far quicker than input for a
 * window. It cannot follow a step that names a window, since the rest of that batch inherits the window.
 */
const scope = "desktop";

export function key(chord: string): Step {
  const keys = chord.split("+");
  return keys.length > 1
    ? { tool: "hotkey", args: { scope, keys } }
    : { tool: "press_key", args: { scope, key: chord } };
}

export const type = (text: string): Step => ({ tool: "type_text", args: { scope, text } });
export const clickAt = (point: Point, count = 1): Step => ({ tool: "click", args: { scope, ...point, count } });
export const drag = (from: Point, to: Point, pace: Pick<Arguments, "duration_ms" | "steps">): Step => ({
  tool: "drag",
  args: { scope, from_x: from.x, from_y: from.y, to_x: to.x, to_y: to.y, ...pace },
});

export const click = (args: Arguments): Step => ({ tool: "click", args });
/** The way to give an element the focus. */
export const press = (args: Arguments): Step => ({ tool: "press_key", args: { ...args, delivery_mode: "foreground" } });
export const set = (target: Target, value: string): Step => ({ tool: "set_value", args: { ...target, value } });
/** Through accessibility, or a terminal's own input, which takes no time for each character. */
export const insert = (target: Target, text: string): Step => ({ tool: "type_text", args: { ...target, text } });
export const waitFor = (target: Target): Step => ({ wait_for: target });

export const SAVE = key("ctrl+s");
