import { expect, test } from "vitest";
import { bare, count, quote } from "../../src/quote";
import { anyText, fc } from "./property";

const BREAKS_OR_HIDES = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/u;

test("a quoted text reads back exactly, and holds nothing that breaks or reorders a line", () => {
  fc.assert(
    fc.property(anyText(), (text) => {
      expect(JSON.parse(quote(text, Number.POSITIVE_INFINITY))).toBe(text);
      expect(quote(text)).not.toMatch(BREAKS_OR_HIDES);
    }),
  );
});

test("a cut is announced, keeps the start, and splits no character", () => {
  fc.assert(
    fc.property(anyText(), fc.nat(40), (text, limit) => {
      const quoted = quote(text, limit);
      const kept: string = JSON.parse(quoted.replace(/…$/, ""));
      expect(quoted.endsWith("…")).toBe(kept !== text);
      expect(text.startsWith(kept)).toBe(true);
      expect(kept.length).toBeLessThanOrEqual(limit);
      expect(kept).not.toMatch(/\p{Cs}/u);
    }),
  );
});

test("only a plain name goes without quotes", () => {
  expect(["Text Editor", "gtk3-demo", "世界"].map(bare)).toEqual(["Text Editor", "gtk3-demo", "世界"]);
  expect(["", "a\ne1 button", 'a "b"', "- e4"].map(bare)).toEqual(['""', '"a\\ne1 button"', '"a \\"b\\""', '"- e4"']);
});

test("counts are grouped as English writes them", () => {
  fc.assert(fc.property(fc.nat(), (amount) => count(amount) === amount.toLocaleString("en-US")));
});
