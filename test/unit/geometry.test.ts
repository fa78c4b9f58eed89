import { expect, test } from "vitest";
import type { Rect } from "../../src/backends/backend";
import { centre, contains, intersect, offsetBy, relativeTo, subtract } from "../../src/geometry";
import { fc, smallRect } from "./property";

const pixelsOf = ({ x, y, width, height }: Rect): string[] =>
  Array.from({ length: width * height }, (_, index) => `${x + (index % width)},${y + Math.floor(index / width)}`);

test("an intersection is the pixels that two rectangles share, and is absent when there are none", () => {
  fc.assert(
    fc.property(smallRect, smallRect, (a, b) => {
      const shared = pixelsOf(a).filter((pixel) => pixelsOf(b).includes(pixel));
      const found = intersect(a, b);
      expect(found && pixelsOf(found)).toEqual(shared.length > 0 ? shared : undefined);
    }),
  );
});

test("a subtraction covers each pixel outside the hole once, and no other", () => {
  fc.assert(
    fc.property(smallRect, smallRect, (rect, hole) => {
      const cut = new Set(pixelsOf(hole));
      const left = pixelsOf(rect).filter((pixel) => !cut.has(pixel));
      expect(subtract(rect, hole).flatMap(pixelsOf).sort()).toEqual(left.sort());
    }),
  );
});

test("a rectangle contains its own pixels and no others, its centre among them", () => {
  fc.assert(
    fc.property(smallRect, smallRect, (rect, { x, y }) => {
      expect(contains(rect, { x, y })).toBe(pixelsOf(rect).includes(`${x},${y}`));
      expect(contains(rect, centre(rect))).toBe(true);
    }),
  );
});

test("offsetBy undoes relativeTo", () => {
  expect(relativeTo({ x: 5, y: 7 }, { x: 2, y: 10 })).toEqual({ x: 3, y: -3 });
  fc.assert(
    fc.property(smallRect, smallRect, (rect, origin) => {
      expect(offsetBy(relativeTo(rect, origin), origin)).toEqual(rect);
    }),
  );
});
