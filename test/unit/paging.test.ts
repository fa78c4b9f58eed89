import { expect, test } from "vitest";
import { inPieces } from "../../src/service/actions/pieces";
import { pageAt, paginate, quotedPages } from "../../src/service/observation/paging";
import { anyText, fc } from "./property";
import { outcomeOf } from "./samples";

test("pages keep every item in order, are as full as fits, and pass the budget only for a lone item", () => {
  const bytesOf = (page: number[]): number => page.reduce((sum, size) => sum + size + 1, 0);
  fc.assert(
    fc.property(fc.array(fc.nat(60), { size: "medium" }), fc.integer({ min: 1, max: 100 }), (sizes, budget) => {
      const pages = paginate(sizes, (size) => size, budget);
      expect(pages.flat()).toEqual(sizes);
      expect(pages.filter((page) => page.length > 1 && bytesOf(page) > budget)).toEqual([]);
      for (const [index, next] of pages.slice(1).entries())
        expect(bytesOf([...pages[index]!, next[0]!])).toBeGreaterThan(budget);
    }),
  );
});

test("the pages of a text each fit, split no character, and join to the whole", () => {
  fc.assert(
    fc.property(anyText(200), fc.integer({ min: 16, max: 120 }), (text, budget) => {
      const pages = quotedPages(text, budget);
      const pieces: string[] = pages.map((page) => JSON.parse(page));
      expect(pieces.join("")).toBe(text);
      expect(pieces.join("|")).not.toMatch(/\p{Cs}/u);
      expect(Math.max(...pages.map((page) => Buffer.byteLength(page)))).toBeLessThanOrEqual(budget);
    }),
  );
});

test("pages count from 1, and one past the end names the last", () => {
  expect(pageAt(["a", "b"], 2)).toBe("b");
  expect(outcomeOf(() => pageAt(["a", "b"], 3))).toMatch(/^bad_args: .*last page is 2/);
});

test("long input is sent in pieces that together are the whole, with no character split", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme", maxLength: 1_500, size: "max" }), (text) => {
      const pieces = inPieces([{ kind: "text", text }])
        .flat()
        .map((event) => (event.kind === "text" ? event.text : ""));
      expect(pieces.join("")).toBe(text);
      expect(pieces.filter((piece) => /\p{Cs}/u.test(piece))).toEqual([]);
    }),
  );
});
