import { isDeepStrictEqual } from "node:util";
import type { Button, Point, Rect } from "../../../src/backends/backend";
import { AWKWARD_TEXT } from "../../support/awkward-text";
import { Picture } from "../../support/picture";
import type { ToolResult } from "../../support/results";
import { Sentinel } from "../../support/sentinel";
import { type AppEvent, COLOURS } from "./events";

/** How a step names each part of an app. A part that must be found by its colour takes a screenshot. */
export interface Scene {
  part(name: "Entry" | "Phrase" | "Source" | "Bin"): Promise<object>;
  pad(): Promise<Rect>;
  /** Whether a field takes its text only on Enter, as a cell does. */
  submit: boolean;
}

/** One call, and how to tell that it had its effect. */
export interface Trial {
  tool: string;
  args: object;
  delivered(events: AppEvent[], result: ToolResult): boolean | Promise<boolean>;
  /** The call opens a menu or tooltip, and this step closes it. */
  dismiss?: object;
}

export type Action = (scene: Scene) => Trial | Promise<Trial>;

const ASCII_TEXT = "Pack 12 Jugs; a+b=[c] @home #7?";
/** Toolkits count from 0 or 1, and Calc draws a grid line at its pad's edge. */
const TOLERANCE_PX = 2;
const BUTTONS: Button[] = ["left", "middle", "right"];
const [START, CORNER, END] = [
  { x: 60, y: 40 },
  { x: 260, y: 50 },
  { x: 240, y: 160 },
];

export function act(steps: object[], delivered: Trial["delivered"]): Trial {
  return { tool: "computer_act", args: { steps }, delivered };
}

/** The last event of this kind has this value. */
export function last(kind: AppEvent["event"], value?: string): Trial["delivered"] {
  return (events) => {
    const found = events.findLast(({ event }) => event === kind);
    return found !== undefined && found.value === value;
  };
}

export function observe(...expected: string[]): Action {
  return () => ({
    tool: "computer_observe",
    args: {},
    delivered: (_, { text }) => expected.every((part) => text.includes(part)),
  });
}

export function click({ button = "left" as Button, count = 1, modifiers = [] as string[] }): Action {
  // Each kind of click has a spot of its own, or it would count as one more of the last cell's.
  const spot = { x: 20 + 10 * BUTTONS.indexOf(button) + 40 * count + 100 * modifiers.length, y: 110 };
  return onPad((at) =>
    act([{ action: "click", ...at(spot), button, count, modifiers }], (events) => {
      const presses = events.filter(({ event }) => event === "press");
      const { x: _x, y: _y, ...final } = presses.at(-1) ?? {};
      return (
        presses.every((press) => near(press, spot)) &&
        // GTK 3 tells of a double click as a third press.
        (count > 1 || presses.length === 1) &&
        isDeepStrictEqual(final, { event: "press", button, count, modifiers })
      );
    }),
  );
}

/** A drag by way of a corner, which an app that logs no motion cannot vouch for. */
export function dragAlongPath({ logsMotion }: { logsMotion: boolean }): Action {
  const corner: [AppEvent["event"], Point][] = logsMotion ? [["move", CORNER]] : [];
  return onPad((at) =>
    act(
      [{ action: "drag", ...at(START), via: [at(CORNER)], to: at(END) }],
      inOrder(["press", START], ...corner, ["release", END]),
    ),
  );
}

/** The rows of the matrix. */
export const ACTIONS = {
  observe: observe('button "Press"', '"Phrase" = "alpha beta gamma"'),
  screenshot: () => ({
    tool: "computer_screenshot",
    args: {},
    async delivered(_, result) {
      const picture = await Picture.of(result);
      const pad = picture.find(COLOURS.Pad);
      return pad !== undefined && pad.width > CORNER.x && pad.height > END.y && !picture.find(Sentinel.COLOUR);
    },
  }),
  "click by name": () => act([{ action: "click", name: "Press" }], once("Press")),
  "click by point": click({}),
  "right click": async (scene) => ({
    ...(await click({ button: "right" })(scene)),
    dismiss: { action: "key", key: "Escape" },
  }),
  "middle click": click({ button: "middle" }),
  "double click": click({ count: 2 }),
  "modifier click": click({ modifiers: ["ctrl"] }),
  hover: onPad((at) => act([{ action: "hover", ...at(CORNER) }], inOrder(["move", CORNER]))),
  wheel: onPad((at) => act([{ action: "scroll", ...at(START), direction: "down", amount: 3 }], last("wheel", "down"))),
  "drag along a path": dragAlongPath({ logsMotion: true }),
  "drag and drop": async ({ part }) =>
    act([{ action: "drag", ...(await part("Source")), to: await part("Bin") }], last("drop", "parcel")),
  "mouse down and up": onPad((at) =>
    act(
      [
        { action: "mouse_down", ...at(CORNER) },
        { action: "mouse_up", ...at(END) },
      ],
      inOrder(["press", CORNER], ["release", END]),
    ),
  ),
  "type ASCII": enter("type", ASCII_TEXT),
  "type Unicode": enter("type", AWKWARD_TEXT),
  shortcut: () => act([{ action: "key", key: "ctrl+g" }], once("Shortcut")),
  paste: enter("paste", AWKWARD_TEXT),
  set_value: async ({ part }) =>
    act([{ action: "set_value", ...(await part("Phrase")), value: AWKWARD_TEXT }], last("text", AWKWARD_TEXT)),
  // What is typed next shows what was selected.
  select_text: async ({ part, submit }) =>
    act(
      [
        { action: "select_text", ...(await part("Phrase")), text: "beta" },
        { action: "type", text: "delta", submit },
      ],
      last("text", "alpha delta gamma"),
    ),
  menu: () => act([{ action: "menu", path: ["File", "Export"] }], once("Export")),
} satisfies Record<string, Action>;

export type ActionName = keyof typeof ACTIONS;

export function enter(action: "type" | "paste", text: string, fields: object = {}): Action {
  return async ({ part, submit }) =>
    act([{ action, ...(await part("Entry")), text, submit, ...fields }], last("text", text));
}

/** `at` turns a point of the pad into one of the screenshot. */
function onPad(plan: (at: (point: Point) => Point) => Trial): Action {
  return async (scene) => {
    const pad = await scene.pad();
    return plan(({ x, y }) => ({ x: pad.x + x, y: pad.y + y }));
  };
}

function once(command: string): Trial["delivered"] {
  return (events) =>
    isDeepStrictEqual(
      events.filter(({ event }) => event === "command"),
      [{ event: "command", value: command }],
    );
}

function inOrder(...expected: [AppEvent["event"], Point][]): Trial["delivered"] {
  return (events) => {
    let index = -1;
    return expected.every(([kind, point]) => {
      index = events.findIndex((each, position) => position > index && each.event === kind && near(each, point));
      return index >= 0;
    });
  };
}

function near({ x = Number.NaN, y = Number.NaN }: AppEvent, point: Point): boolean {
  return Math.abs(x - point.x) <= TOLERANCE_PX && Math.abs(y - point.y) <= TOLERANCE_PX;
}
