import sharp from "sharp";
import type { Rect, Size } from "../../src/backends/backend";
import type { ToolResult } from "./results";

/** How far a channel may be off, since JPEG is not exact. */
const TOLERANCE = 12;

/** The decoded pixels of a result's image. */
export class Picture implements Size {
  private constructor(
    readonly width: number,
    readonly height: number,
    private readonly rgb: Buffer,
  ) {}

  static async of({ images: [image], text }: ToolResult): Promise<Picture> {
    if (!image) throw new Error(`The result has no image:\n${text}`);
    const decoder = sharp(Buffer.from(image.data, "base64")).removeAlpha().toColourspace("srgb");
    const { data, info } = await decoder.raw().toBuffer({ resolveWithObject: true });
    return new Picture(info.width, info.height, data);
  }

  /** The box around every pixel of a colour given as `#rrggbb`, or undefined when there is none. */
  find(colour: string): Rect | undefined {
    const wanted = Buffer.from(colour.slice(1), "hex");
    let [left, top, right, bottom] = [this.width, this.height, -1, -1];
    for (let y = 0, offset = 0; y < this.height; y++) {
      for (let x = 0; x < this.width; x++, offset += 3) {
        if (wanted.some((channel, index) => Math.abs((this.rgb[offset + index] ?? 0) - channel) > TOLERANCE)) continue;
        [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), y];
      }
    }
    return right < 0 ? undefined : { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
  }
}
