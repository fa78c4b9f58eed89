import type { Sharp } from "sharp";
import { IMAGE_LIMITS } from "../../limits";
import type { Image, ImageRequest, Size } from "../backend";
import { type Frame, uniformColour } from "./frame";
import { drawOverlay } from "./overlay";

const JPEG_QUALITIES = [80, 55, 30, 10];
/** The limit holds for the image as it travels, in base64. */
const MOST_BYTES = (IMAGE_LIMITS.bytes * 3) / 4;

/** The largest size within the limits that keeps the shape. An image is never enlarged. */
export function fitted({ width, height }: Size): Size {
  const scale = Math.min(
    1,
    IMAGE_LIMITS.shortSide / Math.min(width, height),
    IMAGE_LIMITS.longSide / Math.max(width, height),
  );
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

function toRgb({ pixels }: Frame): Buffer {
  const rgb = Buffer.allocUnsafeSlow(pixels.length * 3);
  for (let from = 0, to = 0; from < pixels.length; from++, to += 3) {
    const pixel = pixels[from] as number;
    rgb[to] = pixel >> 16;
    rgb[to + 1] = pixel >> 8;
    rgb[to + 2] = pixel;
  }
  return rgb;
}

/** PNG keeps unscaled text sharp. JPEG serves a scaled image, and one that is too large as PNG. */
export async function encode(frame: Frame, request: ImageRequest): Promise<Image> {
  const { x, y, width, height } = frame;
  const size = fitted(frame);
  const uniform = uniformColour(frame);
  drawOverlay(frame, request, size.width / width);
  const rgb = toRgb(frame);
  // Loaded on first use: most calls need no image, and it is the largest thing that the driver loads.
  const { default: sharp } = await import("sharp");
  sharp.cache(false);
  const pipeline = (): Sharp =>
    sharp(rgb, { raw: { width, height, channels: 3 } }).resize({ ...size, fit: "fill", kernel: "cubic" });
  const image = (mimeType: Image["mimeType"], bytes: Buffer): Image => ({
    ...size,
    mimeType,
    data: bytes.toString("base64"),
    region: { x, y, width, height },
    uniform,
  });
  if ((request.format ?? (size.width === width ? "png" : "jpeg")) === "png") {
    const png = await pipeline().png({ compressionLevel: 1 }).toBuffer();
    if (png.length <= MOST_BYTES) return image("image/png", png);
  }
  let jpeg: Buffer = Buffer.alloc(0);
  for (const quality of JPEG_QUALITIES) {
    jpeg = await pipeline().jpeg({ quality, optimiseCoding: false }).toBuffer();
    if (jpeg.length <= MOST_BYTES) break;
  }
  return image("image/jpeg", jpeg);
}
