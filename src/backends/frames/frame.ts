import { intersect } from "../../geometry";
import type { Rect } from "../backend";

/** Pixels as `0x00RRGGBB`, row by row. `x` and `y` place it in the space of what it shows. */
export interface Frame extends Rect {
  pixels: Uint32Array;
}

export function blankFrame(area: Rect, colour: number): Frame {
  return { ...area, pixels: new Uint32Array(area.width * area.height).fill(colour) };
}

export function fill(frame: Frame, rect: Rect, colour: number): void {
  const part = intersect(frame, rect);
  if (!part) return;
  for (let y = part.y; y < part.y + part.height; y++) {
    const start = (y - frame.y) * frame.width + part.x - frame.x;
    frame.pixels.fill(colour, start, start + part.width);
  }
}

/** Copies what `source` has of `within` onto `frame`. */
export function paint(frame: Frame, source: Frame, within: Rect = source): void {
  const shared = intersect(frame, source);
  const part = shared && intersect(shared, within);
  if (!part) return;
  for (let y = part.y; y < part.y + part.height; y++) {
    const from = (y - source.y) * source.width + part.x - source.x;
    frame.pixels.set(source.pixels.subarray(from, from + part.width), (y - frame.y) * frame.width + part.x - frame.x);
  }
}

/** The box around the pixels that differ between two frames. */
export function differenceOf(before: Frame, after: Frame): Rect | null {
  const { x, y, width, height } = after;
  if (before.width !== width || before.height !== height) return { x, y, width, height };
  let [left, top, right, bottom] = [width, height, -1, -1];
  for (let row = 0, index = 0; row < height; row++) {
    for (let column = 0; column < width; column++, index++) {
      if ((((before.pixels[index] as number) ^ (after.pixels[index] as number)) & 0xffffff) === 0) continue;
      left = Math.min(left, column);
      right = Math.max(right, column);
      top = Math.min(top, row);
      bottom = row;
    }
  }
  return right < 0 ? null : { x: x + left, y: y + top, width: right - left + 1, height: bottom - top + 1 };
}

/** The one colour that every pixel has, if there is one. */
export function uniformColour({ pixels }: Frame): string | undefined {
  const first = (pixels[0] ?? 0) & 0xffffff;
  for (let index = 1; index < pixels.length; index++)
    if (((pixels[index] as number) & 0xffffff) !== first) return undefined;
  return `#${first.toString(16).padStart(6, "0")}`;
}
