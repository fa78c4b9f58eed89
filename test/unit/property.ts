import fc from "fast-check";
import type { Rect } from "../../src/backends/backend";

// Every run tries the same cases, so a failure is never luck. SEED=n explores others.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1), numRuns: 200 });

export { fc };

const TRICKY = ['"', "\\", "\n", "\r", "\0", "\u0085", "\u2028", "\u202e", "\u{e0041}", "🐳", "世", " ", "e1"];

/** Any Unicode, rich in what breaks lines, quotes and surrogate pairs. */
export const anyText = (maxLength = 60): fc.Arbitrary<string> =>
  fc.string({
    unit: fc.oneof(fc.constantFrom(...TRICKY), fc.string({ unit: "binary", minLength: 1, maxLength: 1 })),
    maxLength,
    size: "max",
  });

/** Small and near the origin, so that two of them often overlap. */
export const smallRect: fc.Arbitrary<Rect> = fc
  .record({
    x: fc.integer({ min: -6, max: 6 }),
    y: fc.integer({ min: -6, max: 6 }),
    width: fc.integer({ min: 1, max: 12 }),
    height: fc.integer({ min: 1, max: 12 }),
  })
  .map((rect) => ({ ...rect }));
