import type { InputEvent, TextState, WindowInfo } from "../../../backends/backend";
import { DeskhandError, hasCode } from "../../../errors";
import { count, quote } from "../../../quote";
import { closest, type Element } from "../../observation/element";
import { elementsOf } from "../../observation/snapshot";
import type { Batch, Receipt, Route } from "../batch";
import { parseKeys, tap } from "../keys";
import { label, locate, locateElement, type Spot } from "../locate";
import { reread } from "../reveal";
import type { Step } from "../step";
import { focusSpot, giveFocus, takesText, wake } from "./focus";

export interface Entry {
  text: string;
  clear?: boolean;
  submit?: boolean;
  /** Paste with these keys instead of typing. */
  pasteKeys?: InputEvent[];
  /** Leave the focus alone where the text can be set without it. */
  unfocused?: boolean;
}

/** How long an app may take to show text that it was sent, or to ask for the clipboard. */
const ARRIVAL_MS = 1_000;
const CLIPBOARD_MS = 3_000;
/** A field that has to be typed into key by key gets a longer text than this by paste. */
const LONGEST_TYPED = 1_000;
const EXCERPT = 40;

const lineBreaks = (text: string): string => text.replace(/\r\n?/g, "\n");

export function readText(batch: Batch, { window, id }: Element): Promise<TextState | null> {
  return batch.stage.backend.accessibility.text({ window, node: id }, batch.stage.signal);
}

/** The field inside a combo box, where it has one. */
export function fieldOf(batch: Batch, element: Element): Element {
  if (element.role !== "combobox") return element;
  return (
    elementsOf(batch.snapshot).find(
      (each) => each.role === "textbox" && closest(each, ({ id }) => id === element.id),
    ) ?? element
  );
}

export async function type(batch: Batch, step: Step): Promise<Receipt> {
  const { text = "", clear, submit } = step;
  const spot = await locate(batch, step, {
    suits: (element) => takesText(fieldOf(batch, element)) || element.role === "cell",
  });
  const chords = step.action === "paste" ? parseKeys(step.key ?? "mod+v", batch.stage.primaryModifier) : undefined;
  return enter(batch, spot, {
    text,
    clear,
    submit,
    pasteKeys: chords?.flatMap(({ modifiers, key }) => tap(...modifiers, key)),
  });
}

export async function enter(batch: Batch, spot: Spot, entry: Entry): Promise<Receipt> {
  const named = spot.element && fieldOf(batch, spot.element);
  if (named && !takesText(named) && !["cell", "canvas", "document", "sheet", "combobox"].includes(named.role)) {
    throw new DeskhandError(
      "bad_args",
      `${label(batch, named)} takes no text. Name a textbox, or use click or set_value.`,
    );
  }
  if (!named) await focusSpot(batch, spot);
  const element = named ?? (await wake(batch, spot));
  let { submit } = entry;
  let text = lineBreaks(entry.text);
  const isField = element !== undefined && takesText(element) && !["terminal", "cell", "sheet"].includes(element.role);
  const oneLine = isField && !element.states.includes("multiline");
  if (oneLine && text.endsWith("\n")) [text, submit] = [text.slice(0, -1), true];
  if (oneLine && text.includes("\n")) {
    throw new DeskhandError(
      "bad_args",
      `${label(batch, element)} holds one line, and the text has several. Use one step for each field.`,
    );
  }
  const before = isField ? await readText(batch, element) : null;
  if (!element || !before) return enterUnread(batch, { ...spot, element: named }, { ...entry, text });
  const receipt = await enterField(batch, element, before, { ...entry, text, submit });
  if (!submit) return receipt;
  const submitted = await batch.attempt(() => batch.send(spot.window, tap("enter")), { answers: spot.window.modal });
  return { ...receipt, note: `Enter ${submitted.outcome}` };
}

/** Puts text into a field whose content can be read back, and holds the result against what was asked. */
async function enterField(batch: Batch, element: Element, initial: TextState, entry: Entry): Promise<Receipt> {
  const { accessibility } = batch.stage.backend;
  const { text, clear, pasteKeys } = entry;
  const window = batch.window(element.window);
  const password = element.states.includes("password");
  // The click that gives a field the focus also moves its caret. Text for such a field goes at the end.
  const hadFocus = element.states.includes("focused") || initial.start !== initial.end;
  const end = clear || !hadFocus ? initial.text.length : initial.end;
  const start = clear ? 0 : hadFocus ? initial.start : end;
  const expected =
    initial.text.slice(0, start) + (password ? "•".repeat([...text].length) : text) + initial.text.slice(end);

  const replace = (): Promise<boolean> =>
    batch.operate(element, (at, signal) => accessibility.replaceText({ ...at, start, end, text }, signal));
  const direct = !pasteKeys && initial.exact;
  let route: Route | undefined = direct && entry.unfocused && (await replace()) ? "accessibility" : undefined;
  if (!route) {
    await giveFocus(batch, element).catch((error: unknown) => {
      if (!direct || entry.submit || !hasCode(error, "needs_foreground", "unsupported")) throw error;
    });
    if (direct && !entry.unfocused && (await replace())) route = "accessibility";
  }
  if (!route) {
    await giveFocus(batch, element);
    await placeCaret(batch, element, { start, end, all: clear ?? false });
    // Tab would leave the field, and a password must not pass through the clipboard.
    const awkward = !password && (text.length > LONGEST_TYPED || /[\t\u{10000}-\u{10ffff}]/u.test(text));
    const keys = pasteKeys ?? (awkward ? tap(batch.stage.primaryModifier, "v") : undefined);
    route = await deliver(batch, window, text === "" && start !== end ? undefined : text, keys);
  }

  let after = initial as TextState | null;
  const arrived = await batch.settle(async () => {
    after = await readText(batch, element).catch((error: unknown) => {
      if (hasCode(error, "stale_ref", "not_found")) return null;
      throw error;
    });
    return after === null || agrees(after, expected, initial, text) !== undefined;
  }, ARRIVAL_MS);
  if (after === null)
    return { outcome: "changed", route, element, note: "the field went away before it could be read back" };
  if (!arrived) throw mismatch(batch, element, after.text, expected);
  const outcome = agrees(after, expected, initial, text) === "exactly" && !password ? "confirmed" : "changed";
  return { outcome, route, element, note: password ? "a password reads back only by its length" : undefined };
}

function agrees(
  after: TextState,
  expected: string,
  before: TextState,
  text: string,
): "exactly" | "roughly" | undefined {
  if (lineBreaks(after.text) === lineBreaks(expected)) return "exactly";
  // An inline completion is selected, and the next key would replace it.
  if (after.start !== after.end && after.text.slice(0, after.start) + after.text.slice(after.end) === expected)
    return "roughly";
  const words = (each: string): string => each.replace(/\s+/g, " ").trim();
  const pieced = !after.exact || !before.exact;
  return pieced && after.text !== before.text && words(after.text).includes(words(text)) ? "roughly" : undefined;
}

function mismatch(batch: Batch, element: Element, actual: string, expected: string): DeskhandError {
  let at = 0;
  while (at < actual.length && actual[at] === expected[at]) at++;
  const from = Math.max(0, at - EXCERPT / 2);
  const excerpt = (text: string): string => `${from > 0 ? "…" : ""}${quote(text.slice(from), EXCERPT * 2)}`;
  const found = element.states.includes("password")
    ? `${count(actual.length)} characters instead of ${count(expected.length)}`
    : `${excerpt(actual)} instead of ${excerpt(expected)}`;
  return new DeskhandError(
    "mismatch",
    `${label(batch, element)} now holds ${found}. The app refused or changed the text: check that before you go on.`,
  );
}

async function placeCaret(
  batch: Batch,
  element: Element,
  { start, end, all }: { start: number; end: number; all: boolean },
): Promise<void> {
  const { backend, primaryModifier } = batch.stage;
  const now = await readText(batch, element);
  if (!now || (now.exact && now.start === start && now.end === end)) return;
  const window = batch.window(element.window);
  if (all) await batch.send(window, tap(primaryModifier, "a"));
  else if (now.exact) {
    await batch.operate(element, (at, signal) => backend.accessibility.selectText({ ...at, start, end }, signal));
    await batch.settle(async () => (await readText(batch, element))?.end === end);
  } else if (start === now.text.length) await batch.send(window, tap(primaryModifier, "end"));
}

/** Types or pastes at the caret. Without text, deletes the selection. */
async function deliver(
  batch: Batch,
  window: WindowInfo,
  text: string | undefined,
  pasteKeys?: InputEvent[],
): Promise<Route> {
  if (text === undefined) return batch.send(window, tap("backspace"));
  if (!pasteKeys || text === "") return batch.send(window, [{ kind: "text", text }]);
  const { clipboard } = batch.stage.backend;
  await batch.send(window, []);
  await clipboard.lend({ window: window.id, text }, batch.stage.signal);
  let route: Route;
  try {
    route = await batch.send(window, pasteKeys);
  } catch (error) {
    await clipboard.reclaim({ timeoutMs: 0 });
    throw error;
  }
  if (await clipboard.reclaim({ timeoutMs: CLIPBOARD_MS }, batch.stage.signal)) return route;
  throw new DeskhandError(
    "mismatch",
    "The app did not read the clipboard. Give its own paste shortcut as key, or use type.",
  );
}

/** For cells, terminals and apps with no tree, where only a reaction can be seen. */
async function enterUnread(batch: Batch, spot: Spot, { text, clear, submit, pasteKeys }: Entry): Promise<Receipt> {
  const { window, element } = spot;
  if (element) await giveFocus(batch, element);
  const focused = element ?? (await wake(batch, spot));
  const inSheet = focused?.role === "sheet" || focused?.role === "cell";
  // Typing over a cell replaces it anyway; selecting all would select the whole sheet.
  if (clear && !inSheet) await batch.send(window, [...tap(batch.stage.primaryModifier, "a"), ...tap("backspace")]);
  const receipt = await batch.attempt(
    async () => {
      const route =
        inSheet && text === ""
          ? await batch.send(window, tap("delete"))
          : await deliver(batch, window, text, pasteKeys);
      return submit ? batch.send(window, tap("enter")) : route;
    },
    { element, canvas: !focused || (inSheet && !submit) || focused.role === "canvas" ? window : undefined },
  );
  if (element?.role !== "cell" || !submit || /[\t\n]/.test(text)) return receipt;
  const cell = await reread(batch, element);
  const shown = cell?.value ?? cell?.name ?? "";
  return shown === text ? { ...receipt, outcome: "confirmed" } : { ...receipt, note: `the cell shows ${quote(shown)}` };
}

export async function selectText(batch: Batch, step: Step): Promise<Receipt> {
  const element =
    (step.ref ?? step.name ?? step.role)
      ? fieldOf(batch, await locateElement(batch, step, { suits: takesText }))
      : await wake(batch, { window: batch.window() });
  const state = element && (await readText(batch, element));
  if (!element || !state?.exact)
    throw new DeskhandError(
      "unsupported",
      "There is no plain text to select there. Name a textbox, or drag over the text.",
    );
  const text = step.text === undefined ? state.text : lineBreaks(step.text);
  const start = state.text.indexOf(text);
  if (start < 0)
    throw new DeskhandError(
      "not_found",
      `${label(batch, element)} does not hold ${quote(text)}. Observe its ref to read it.`,
    );
  if (text && state.text.includes(text, start + 1)) {
    throw new DeskhandError(
      "ambiguous",
      `${label(batch, element)} holds ${quote(text)} more than once. Give a longer piece.`,
    );
  }
  const end = start + text.length;
  if (takesText(element)) await giveFocus(batch, element);
  const { accessibility } = batch.stage.backend;
  const selected =
    (await batch.operate(element, (at, signal) => accessibility.selectText({ ...at, start, end }, signal))) &&
    (await batch.settle(async () => {
      const now = await readText(batch, element);
      return now?.start === start && now.end === end;
    }, ARRIVAL_MS));
  if (selected) return { outcome: "confirmed", route: "accessibility", element };
  throw new DeskhandError(
    "mismatch",
    `${label(batch, element)} did not take the selection. Select with keys or a drag.`,
  );
}
