import { DeskhandError } from "../../errors";
import { quote } from "../../quote";

/** Splits items into pages of at most `budget` bytes, each item taking a line. Every page holds at least one. */
export function paginate<Item>(items: Item[], bytesOf: (item: Item) => number, budget: number): Item[][] {
  const pages: Item[][] = [[]];
  let used = 0;
  for (const item of items) {
    const bytes = bytesOf(item) + 1;
    if (used > 0 && used + bytes > budget) {
      pages.push([]);
      used = 0;
    }
    pages.at(-1)?.push(item);
    used += bytes;
  }
  return pages;
}

export function pageAt<Page>(pages: Page[], page: number): Page {
  const found = pages[page - 1];
  if (found !== undefined) return found;
  throw new DeskhandError("bad_args", `There is no page ${page}. The last page is ${pages.length}.`);
}

/** A long text as quoted pieces of at most `budget` bytes, which joined together give the whole. */
export function quotedPages(text: string, budget: number): string[] {
  const whole = (piece: string): string => quote(piece, Number.POSITIVE_INFINITY);
  const pages: string[] = [];
  let start = 0;
  do {
    let end = Math.min(text.length, start + budget);
    for (;;) {
      if (end < text.length && end - start > 1 && /[\ud800-\udbff]/.test(text.charAt(end - 1))) end--;
      const bytes = Buffer.byteLength(whole(text.slice(start, end)));
      if (bytes <= budget || end - start <= 2) break;
      end = start + Math.max(2, Math.min(end - start - 1, Math.floor(((end - start) * budget) / bytes)));
    }
    pages.push(whole(text.slice(start, end)));
    start = end;
  } while (start < text.length);
  return pages;
}
