import { expect, test } from "vitest";
import type { Image, Rect } from "../../src/backends/backend";
import { fitted } from "../../src/backends/frames/encode";
import { contains } from "../../src/geometry";
import { Images, type Shot, sourcePoint, sourceRect, windowPoint } from "../../src/service/observation/images";
import { counter } from "./counter";
import { fc } from "./property";
import { outcomeOf, windowOf } from "./samples";

const SCREEN = { x: 1920, y: 0, width: 3072, height: 1536 };
const imageOf = (region: Rect): Image => ({ ...fitted(region), region, mimeType: "image/png", data: "" });
const shotOf = (source: Rect, window?: string): Shot =>
  new Images(counter()).add(imageOf({ ...source, x: 0, y: 0 }), source, window);

test("a pixel of a scaled or zoomed screenshot maps to within a pixel of the middle of what it shows", () => {
  const side = fc.integer({ min: 1, max: 8_000 });
  const regions = fc.record({ x: fc.nat(500), y: fc.nat(500), width: side, height: side });
  fc.assert(
    fc.property(regions, fc.nat(), fc.nat(), (region, across, down) => {
      const shot = new Images(counter()).add(imageOf(region), SCREEN);
      const [x, y] = [across % shot.width, down % shot.height];
      const point = sourcePoint(shot, { x, y });
      expect(contains(region, point)).toBe(true);
      expect(Math.abs(point.x - region.x - ((x + 0.5) / shot.width) * region.width)).toBeLessThan(1.001);
      expect(Math.abs(point.y - region.y - ((y + 0.5) / shot.height) * region.height)).toBeLessThan(1.001);
    }),
  );
});

test("a pixel outside the screenshot is bad_args, and a zoom is cut at its edge", () => {
  const shot = shotOf({ x: 0, y: 0, width: 640, height: 480 });
  expect(outcomeOf(() => sourcePoint(shot, { x: 640, y: 0 }))).toMatch(/^bad_args: .*640x480/);
  expect(outcomeOf(() => sourcePoint(shot, { x: 0, y: -1 }))).toMatch(/^bad_args: /);
  expect(sourceRect(shot, { x: 600, y: 10, width: 99, height: 20 })).toEqual({ x: 600, y: 10, width: 40, height: 20 });
});

test("a window's screenshot holds after a move, and is stale after a resize or once it has closed", () => {
  const { bounds, id } = windowOf("app");
  const at = (changed: Partial<Rect>) =>
    windowPoint(shotOf(bounds, id), { x: 5, y: 6 }, [windowOf("app", { bounds: { ...bounds, ...changed } })]);
  expect(at({ x: 300 })).toEqual({ window: id, point: { x: 5, y: 6 } });
  expect(outcomeOf(() => at({ width: 641 }))).toMatch(/^stale_image: /);
  expect(outcomeOf(() => windowPoint(shotOf(bounds, id), { x: 5, y: 6 }, []))).toMatch(/^stale_image: /);
});

test("a pixel of a second display goes to the target's frontmost window there, and never outside the target", () => {
  const dialog = windowOf("dialog", { bounds: { x: 2020, y: 100, width: 200, height: 100 } });
  const windows = [dialog, windowOf("main", { bounds: { x: 1920, y: 0, width: 640, height: 480 } })];
  expect(windowPoint(shotOf(SCREEN), { x: 60, y: 55 }, windows)).toEqual({ window: "dialog", point: { x: 21, y: 11 } });
  expect(outcomeOf(() => windowPoint(shotOf(SCREEN), { x: 900, y: 55 }, windows))).toMatch(/^not_found: /);
});

test("points refer to the named screenshot, or else the latest of their own target", () => {
  const images = new Images(counter());
  const [first, second] = ["a", "a", "b"].map((window) => images.add(imageOf(SCREEN), SCREEN, window));
  expect(images.find(undefined, ["a"])).toBe(second);
  expect(images.find(first!.id, ["a"])).toBe(first);
  expect(outcomeOf(() => images.find(undefined, ["c"]))).toMatch(/^stale_image: /);
  expect(outcomeOf(() => images.find("i9"))).toMatch(/^stale_image: /);
});
