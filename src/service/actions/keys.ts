import { distance } from "fastest-levenshtein";
import { type InputEvent, type Key, type Modifier, NAMED_KEYS } from "../../backends/backend";
import { DeskhandError } from "../../errors";
import { quote } from "../../quote";

export interface Chord {
  modifiers: Modifier[];
  key: Key;
}

function spellings<Value>(table: [Value, string][]): Map<string, Value> {
  return new Map(table.flatMap(([value, names]) => names.split(" ").map((name): [string, Value] => [name, value])));
}

/** `cmd` means the primary modifier everywhere: a model that writes cmd+s wants to save. */
const MODIFIERS = spellings<Modifier | "primary">([
  ["ctrl", "ctrl control ctl controll controlr controlleft controlright ⌃"],
  ["shift", "shift shiftl shiftr shiftleft shiftright ⇧"],
  ["alt", "alt option opt altl altr altleft altright ⌥"],
  ["meta", "meta super win windows superl superr metal metar metaleft metaright"],
  ["primary", "mod primary cmd command cmdorctrl commandorcontrol controlormeta ⌘"],
]);

/** The spellings of xdotool, macOS and the DOM, in lower case and without underscores. */
const KEYS = spellings<Key>([
  ...NAMED_KEYS.map((key): [Key, string] => [key, key]),
  ["enter", "return kpenter numpadenter ↩ ⏎"],
  ["tab", "⇥"],
  ["space", "spacebar"],
  ["backspace", "⌫"],
  ["delete", "del forwarddelete ⌦"],
  ["escape", "esc ⎋"],
  ["insert", "ins"],
  ["pageup", "prior pgup"],
  ["pagedown", "next pgdn pgdown"],
  ["left", "arrowleft leftarrow ←"],
  ["right", "arrowright rightarrow →"],
  ["up", "arrowup uparrow ↑"],
  ["down", "arrowdown downarrow ↓"],
  ["menu", "contextmenu apps"],
  ["printscreen", "print"],
  ["+", "plus kpadd numpadadd"],
  ["-", "minus hyphen kpsubtract numpadsubtract"],
  ["*", "asterisk kpmultiply numpadmultiply"],
  ["/", "slash kpdivide numpaddivide"],
  ["=", "equal equals"],
  [",", "comma"],
  [".", "period dot kpdecimal numpaddecimal"],
  [";", "semicolon"],
  [":", "colon"],
  ["'", "apostrophe quote"],
  ["`", "grave backquote backtick"],
  ["\\", "backslash"],
  ["[", "bracketleft"],
  ["]", "bracketright"],
  ["_", "underscore"],
  ["?", "question"],
  ["<", "less"],
  [">", "greater"],
]);

const squeeze = (name: string): string => name.toLowerCase().replaceAll("_", "");

function unknown(name: string, kind: string, known: string[]): DeskhandError {
  const wanted = squeeze(name).slice(0, 40);
  const near = known.toSorted((a, b) => distance(a, wanted) - distance(b, wanted)).slice(0, 3);
  return new DeskhandError(
    "bad_args",
    `${quote(name)} is not a ${kind}. The nearest are ${near.join(", ")}. Use type for text.`,
  );
}

export function parseModifier(name: string, primary: Modifier): Modifier {
  const modifier = MODIFIERS.get(squeeze(name.trim()));
  if (!modifier) throw unknown(name, "modifier", ["ctrl", "shift", "alt", "meta", "mod"]);
  return modifier === "primary" ? primary : modifier;
}

function parseKey(name: string, primary: Modifier, chorded: boolean): Key {
  const squeezed = squeeze(name);
  if (MODIFIERS.has(squeezed)) return parseModifier(name, primary);
  const known = KEYS.get(squeezed) ?? /^(?:key|digit|numpad|kp)([a-z\d])$/.exec(squeezed)?.[1];
  if (known) return known;
  if (/^f([1-9]|1\d|2[0-4])$/.test(squeezed)) return squeezed;
  // Ctrl+S is how menus write ctrl+s; it does not ask for Shift.
  if (/^\P{C}$/u.test(name)) return chorded && [...name.toLowerCase()].length === 1 ? name.toLowerCase() : name;
  throw unknown(
    name,
    "key",
    [...KEYS.keys()].filter((each) => each.length > 1),
  );
}

/** One chord such as `ctrl+s`, or several with spaces between them. */
export function parseKeys(text: string, primary: Modifier): Chord[] {
  if (text === " ") return [{ modifiers: [], key: "space" }];
  const joined = text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/\b(page|arrow) (up|down|left|right)\b/gi, "$1$2")
    .replace(/([⌘⌃⌥⇧])(?=[^+ ])/g, "$1+")
    .replace(/\b(ctrl|control|shift|alt|option|cmd|command|meta|super)-(?=\S)/gi, "$1+")
    .replace(/([^+ ]) ?\+ ?/g, "$1+");
  if (!joined) throw new DeskhandError("bad_args", "key is empty. Give one such as Enter or ctrl+s.");
  return joined.split(" ").map((chord) => {
    const names =
      chord === "+" || chord.endsWith("++") ? [...chord.slice(0, -1).split("+").slice(0, -1), "+"] : chord.split("+");
    const modifiers = [...new Set(names.slice(0, -1).map((name) => parseModifier(name, primary)))];
    return { modifiers, key: parseKey(names.at(-1) ?? "", primary, modifiers.length > 0) };
  });
}

/** `events` with the keys held down around them. */
export function holding(keys: Key[], events: InputEvent[]): InputEvent[] {
  return [
    ...keys.map((key): InputEvent => ({ kind: "key", key, down: true })),
    ...events,
    ...keys.toReversed().map((key): InputEvent => ({ kind: "key", key, down: false })),
  ];
}

export function tap(...keys: Key[]): InputEvent[] {
  return holding(keys, []);
}
