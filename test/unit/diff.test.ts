import { expect, test } from "vitest";
import { diffLines } from "../../src/service/observation/diff";
import type { Line } from "../../src/service/observation/lines";
import { fc } from "./property";
import { elementsIn } from "./samples";

const [element] = elementsIn();
const lines = fc.uniqueArray(
  fc
    .record({ key: fc.constantFrom(..."abcdef"), text: fc.constantFrom("x", "y") })
    .map((line): Line => ({ ...line, element: element! })),
  { selector: ({ key }) => key },
);
const byKey = (all: Line[]) => new Map(all.map(({ key, text }) => [key, text]));

test("applying a diff to the earlier lines gives the later ones, and no entry of it is idle", () => {
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const state = byKey(before);
      for (const { sign, line } of diffLines(before, after)) {
        expect(state.has(line.key)).toBe(sign !== "+");
        if (sign === "~") expect(state.get(line.key)).not.toBe(line.text);
        if (sign === "-") state.delete(line.key);
        else state.set(line.key, line.text);
      }
      expect(state).toEqual(byKey(after));
    }),
  );
});
