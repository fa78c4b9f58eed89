import type { Rect } from "../../backend";
import type { XConnection } from "./connection";
import { INPUT_OUTPUT, IS_VIEWABLE, NONE, SHAPE } from "./requests";

/** A child of the root window that is on screen: a window manager's frame, or a popup that bypasses the manager. */
export interface Layer {
  id: number;
  /** With its border. */
  rect: Rect;
  pid: number;
  popup: boolean;
  /** False for a window that only takes input. */
  drawn: boolean;
}

export function isViewable(x: XConnection, window: number): boolean {
  return x.ask("GetWindowAttributes", [window])?.[26] === IS_VIEWABLE;
}

/** From bottom to top. */
export function readStack(x: XConnection, only?: "popups"): Layer[] {
  const children = x.family(x.root)()?.children ?? [];
  return children
    .map((id) => ({ id, attributes: x.send("GetWindowAttributes", [id]) }))
    .filter(({ attributes }) => attributes()?.[26] === IS_VIEWABLE && (!only || attributes()?.[27] === 1))
    .map((each) => ({ ...each, geometry: x.send("GetGeometry", [each.id]), pid: x.pidOf(each.id) }))
    .flatMap(({ id, attributes, geometry, pid }) => {
      const [flags, box] = [attributes(), geometry()];
      if (!flags || !box) return [];
      const border = 2 * box.readUInt16LE(20);
      const rect = {
        x: box.readInt16LE(12),
        y: box.readInt16LE(14),
        width: box.readUInt16LE(16) + border,
        height: box.readUInt16LE(18) + border,
      };
      return [{ id, rect, pid: pid(), popup: flags[27] === 1, drawn: flags.readUInt16LE(12) === INPUT_OUTPUT }];
    });
}

/** A process's menus, drop-down lists and tooltips. Toolkits also keep tiny or off-screen windows mapped. */
export function popupsOf(x: XConnection, pid: number, stack = readStack(x, "popups")): Layer[] {
  return stack.filter(
    ({ popup, drawn, rect, pid: own }) =>
      popup && drawn && own === pid && rect.width > 1 && rect.x + rect.width > 0 && rect.y + rect.height > 0,
  );
}

/** A window and its ancestors, up to the root's child. */
export function ancestry(x: XConnection, window: number): number[] {
  const chain: number[] = [];
  for (let id: number | undefined = window; id && id !== x.root; id = x.family(id)()?.parent) chain.push(id);
  return chain;
}

export function frameOf(x: XConnection, window: number): number {
  return ancestry(x, window).at(-1) ?? window;
}

export function hasCompositor(x: XConnection): boolean {
  return x.ownerOf("_NET_WM_CM_S0") !== NONE;
}

/** The parts of the screen that a layer draws to: all of its rectangle, unless it has a shape. */
export function shapeOf(x: XConnection, { id, rect }: Layer): () => Rect[] {
  const rectangles = x.extension("SHAPE") && x.send("SHAPE.GetRectangles", [id, SHAPE.bounding]);
  const inner = x.rect(id);
  return () => {
    const reply = rectangles?.();
    if (!reply) return [rect];
    const origin = inner() ?? rect;
    return Array.from({ length: reply.readUInt32LE(8) }, (_, index) => 32 + index * 8).map((at) => ({
      x: origin.x + reply.readInt16LE(at),
      y: origin.y + reply.readInt16LE(at + 2),
      width: reply.readUInt16LE(at + 4),
      height: reply.readUInt16LE(at + 6),
    }));
  };
}

/** The window that has the keys of the keyboard that `x` means. */
export function focusOf(x: XConnection): number {
  return x.ask("GetInputFocus")?.readUInt32LE(8) ?? 0;
}
