import type { Size } from "../backend";
import type { Frame } from "./frame";
import { giveMemory, takeMemory } from "./memory";

/** With these, one multiplication serves two channels. */
const [RED_BLUE, GREEN] = [0xff00ff, 0xff00];
const WHOLE = 256;

/** `part` of `WHOLE` is how much of `to` there is. */
function mix(from: number, to: number, part: number): number {
  const redBlue = Math.imul(from & RED_BLUE, WHOLE - part) + Math.imul(to & RED_BLUE, part) + 0x800080;
  const green = (from & GREEN) * (WHOLE - part) + (to & GREEN) * part + 0x8000;
  return ((redBlue >>> 8) & RED_BLUE) | ((green >>> 8) & GREEN);
}

/** Averages each four pixels into one, in place. An odd last row or column is averaged with itself. */
function halved({ pixels, width, height }: Pixels): Pixels {
  const half = { pixels, width: Math.ceil(width / 2), height: Math.ceil(height / 2) };
  for (let y = 0, to = 0; y < height; y += 2) {
    const below = y + 1 < height ? width : 0;
    for (let x = 0; x < width; x += 2)
      pixels[to++] = sample(pixels, y * width + x, x + 1 < width ? 1 : 0, below, WHOLE / 2, WHOLE / 2);
  }
  return half;
}

type Pixels = Pick<Frame, "pixels" | "width" | "height">;

function sample(pixels: Uint32Array, at: number, right: number, below: number, across: number, down: number): number {
  const a = (pixels[at] as number) | 0;
  const b = (pixels[at + right] as number) | 0;
  const c = (pixels[at + below] as number) | 0;
  const d = (pixels[at + below + right] as number) | 0;
  // Most of a screen is flat.
  return ((a ^ b) | (a ^ c) | (a ^ d)) === 0 ? a : mix(mix(a, b, across), mix(c, d, across), down);
}

/** Where the middle of each of `count` pixels lies among `length`, in parts of `WHOLE`. */
function places(count: number, length: number): Int32Array {
  return Int32Array.from({ length: count }, (_, index) => Math.round((((index + 0.5) * length) / count - 0.5) * WHOLE));
}

// Each pixel takes one store. Its fourth byte is a zero, which the next pixel overwrites or the next row keeps.

function copyRow(pixels: Uint32Array, from: number, width: number, out: DataView, to: number): void {
  for (let at = from, end = from + width, next = to; at < end; at++, next += 3)
    out.setInt32(next, (pixels[at] as number) << 8);
}

function scaleRow({ pixels, width }: Pixels, row: number, columns: Int32Array, out: DataView, to: number): void {
  const [from, down] = [(row >> 8) * width, row & 0xff];
  const below = down > 0 ? width : 0;
  for (let x = 0; x < columns.length; x++) {
    const column = columns[x] as number;
    const across = column & 0xff;
    out.setInt32(to + 3 * x, sample(pixels, from + (column >> 8), across > 0 ? 1 : 0, below, across, down) << 8);
  }
}

/**
 * The frame at a size no larger than its own, with three bytes for each pixel and `lead` zeros before each row. Scaling
 * uses the frame up. It is done in this pass because sharp as WebAssembly takes three times as long for it.
 */
export function toRgb(frame: Pixels, { width, height }: Size, lead: 0 | 1): Uint8Array & Disposable {
  // Mixing neighbours would skip pixels beyond a half.
  while (frame.width > 2 * width && frame.height > 2 * height) Object.assign(frame, halved(frame));
  const stride = width * 3 + lead;
  const out = new DataView(takeMemory(stride * height + 1));
  out.setUint8(0, 0);
  const same = frame.width === width && frame.height === height;
  const [columns, rows] = same ? [] : [places(width, frame.width), places(height, frame.height)];
  const rgb = new Uint8Array(out.buffer, 0, stride * height);
  const source = Buffer.from(frame.pixels.buffer, frame.pixels.byteOffset);
  const rowBytes = frame.width * 4;
  const topOf = (y: number): number => (rows ? (rows[y] as number) >> 8 : y);
  // Many rows of a window are like the one above, and comparing them is ten times quicker than converting.
  const repeats = (y: number): boolean => {
    const [start, end] = [topOf(y - 1) * rowBytes, Math.min(topOf(y) + (rows ? 2 : 1), frame.height) * rowBytes];
    return source.compare(source, start, end - rowBytes, start + rowBytes, end) === 0;
  };
  for (let y = 0; y < height; y++) {
    const to = y * stride;
    if (y > 0 && repeats(y)) {
      rgb.copyWithin(to, to - stride, to);
      out.setUint8(to + stride, 0);
    } else if (columns && rows) scaleRow(frame, rows[y] as number, columns, out, to + lead);
    else copyRow(frame.pixels, y * width, width, out, to + lead);
  }
  return Object.assign(rgb, { [Symbol.dispose]: () => giveMemory(rgb) });
}
