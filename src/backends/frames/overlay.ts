import type { ImageRequest, Point, Rect } from "../backend";
import { type Frame, fill } from "./frame";

/** The digits in 3x5 cells, one octal digit to a row. The WebAssembly build of sharp cannot set text. */
const DIGITS = [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
const MARK_COLOUR = 0xd0006f;
const GRID_COLOUR = 0x0066ff;
const GRID_STEP = 100;

function label(frame: Frame, { x, y }: Point, number: number, dot: number, colour: number): void {
  const digits = [...String(number)];
  fill(frame, { x, y, width: (digits.length * 4 + 1) * dot, height: 7 * dot }, colour);
  digits.forEach((digit, place) => {
    for (let cell = 0; cell < 15; cell++) {
      if ((((DIGITS[Number(digit)] ?? 0) >> (14 - cell)) & 1) === 0) continue;
      fill(
        frame,
        { x: x + (1 + place * 4 + (cell % 3)) * dot, y: y + (1 + Math.floor(cell / 3)) * dot, width: dot, height: dot },
        0xffffff,
      );
    }
  });
}

function outline(frame: Frame, rect: Rect, line: number): void {
  fill(frame, { ...rect, height: line }, MARK_COLOUR);
  fill(frame, { ...rect, width: line }, MARK_COLOUR);
  fill(frame, { ...rect, y: rect.y + rect.height - line, height: line }, MARK_COLOUR);
  fill(frame, { ...rect, x: rect.x + rect.width - line, width: line }, MARK_COLOUR);
}

/** Draws marks and the grid on a frame that is about to be scaled by `scale`. The grid counts the image's pixels. */
export function drawOverlay(frame: Frame, { marks = [], grid }: ImageRequest, scale: number): void {
  const line = Math.ceil(1 / scale);
  const dot = Math.round(2 / scale);
  for (let at = GRID_STEP; grid && at < Math.max(frame.width, frame.height) * scale; at += GRID_STEP) {
    const x = frame.x + Math.round(at / scale);
    const y = frame.y + Math.round(at / scale);
    fill(frame, { x, y: frame.y, width: line, height: frame.height }, GRID_COLOUR);
    fill(frame, { x: frame.x, y, width: frame.width, height: line }, GRID_COLOUR);
    label(frame, { x, y: frame.y }, at, dot, GRID_COLOUR);
    label(frame, { x: frame.x, y }, at, dot, GRID_COLOUR);
  }
  for (const { bounds } of marks) outline(frame, bounds, line);
  for (const mark of marks)
    label(frame, { x: mark.bounds.x, y: Math.max(frame.y, mark.bounds.y - 4 * dot) }, mark.label, dot, MARK_COLOUR);
}
