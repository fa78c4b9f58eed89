import type { TextState } from "../../backend";
import { type Ref, ROLE } from "./constants";
import type { Inquiry } from "./inquiry";

/** What stands in a text for each child. */
export const EMBEDDED = "\ufffc";
const DEEPEST_NESTING = 8;

/** Qt counts in UTF-16 units, and the others in characters as the specification has it. */
export function toOffset(client: Inquiry, text: string, index: number): number {
  return client.toolkit === "qt" ? index : [...text.slice(0, index)].length;
}

function toIndex(client: Inquiry, text: string, offset: number): number {
  if (client.toolkit === "qt" || !/[\ud800-\udbff]/.test(text)) return Math.min(offset, text.length);
  return [...text].slice(0, offset).join("").length;
}

/** The start of a node's text, and the length of all of it. Some toolkits answer an end past the text with nothing. */
export async function previewText(client: Inquiry, ref: Ref, limit: number): Promise<{ text: string; length: number }> {
  const length = (await client.get<number>(ref, "Text", "CharacterCount")) ?? 0;
  const text =
    length > 0 && limit > 0
      ? await client.call<string>(ref, "Text", "GetText", "ii", [0, Math.min(length, limit)])
      : "";
  return { text: text ?? "", length };
}

export async function readText(client: Inquiry, ref: Ref): Promise<TextState | null> {
  const kind = await client.kindOf(ref);
  if (!kind?.interfaces.includes("Text")) return null;
  const password = kind.role === ROLE.PASSWORD_TEXT;
  const [{ text: raw, length }, caret = 0, selections = 0] = await Promise.all([
    previewText(client, ref, password ? 0 : Number.POSITIVE_INFINITY),
    client.get<number>(ref, "Text", "CaretOffset"),
    client.call<number>(ref, "Text", "GetNSelections"),
  ]);
  const selection = selections > 0 ? await client.selectionOf(ref) : undefined;
  // The text of a number field in Chromium can lag behind its value.
  const number =
    client.toolkit === "chromium" && kind.role === ROLE.SPIN_BUTTON && raw !== ""
      ? await client.get<number>(ref, "Value", "CurrentValue")
      : undefined;
  const text = password
    ? "•".repeat(length)
    : number !== undefined && Math.fround(Number(raw)) !== Math.fround(number)
      ? String(number)
      : raw;
  if (text.includes(EMBEDDED)) {
    const whole = await withChildren(client, ref, text);
    return { text: whole, start: whole.length, end: whole.length, exact: false };
  }
  // Chromium converts a selection's offsets to characters once too often. Its caret, at one of the ends, is right.
  const skewed = client.toolkit === "chromium" && !selection?.includes(caret);
  const ends = skewed ? selection?.map((offset) => toIndex(client, text, offset)) : selection;
  const offsets = ends && ends[0] !== ends[1] ? ends : [caret < 0 ? length : caret];
  const indexes = offsets.map((offset) => toIndex(client, text, offset));
  return { text, start: Math.min(...indexes), end: Math.max(...indexes), exact: true };
}

/** Rich text with the text of each child in its place. A text of nothing but children is one of paragraphs. */
export async function withChildren(client: Inquiry, ref: Ref, text: string, depth = 0): Promise<string> {
  if (!text.includes(EMBEDDED) || depth > DEEPEST_NESTING) return text.replaceAll(EMBEDDED, "");
  const children = (await client.call<Ref[]>(ref, "Accessible", "GetChildren")) ?? [];
  const texts = await Promise.all(
    children.map(async (child) => {
      const kind = await client.kindOf(child);
      if (kind?.role === ROLE.STATIC) return [];
      const own =
        kind?.role === ROLE.PASSWORD_TEXT ? "" : (await previewText(client, child, Number.POSITIVE_INFINITY)).text;
      return [await withChildren(client, child, own, depth + 1)];
    }),
  );
  const parts = texts.flat();
  return /^\ufffc+$/.test(text) ? parts.join("\n") : text.replace(/\ufffc/g, () => parts.shift() ?? "");
}
