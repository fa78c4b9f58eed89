import { expect, test } from "vitest";
import { NAMED_KEYS } from "../../src/backends/backend";
import { parseKeys, tap } from "../../src/service/actions/keys";
import { anyText, fc } from "./property";
import { outcomeOf } from "./samples";

const read = (text: string, primary: "ctrl" | "meta" = "ctrl"): string[] =>
  parseKeys(text, primary).map(({ modifiers, key }) => [...modifiers, key].join("+"));

test.each([
  ["Ctrl+S", ["ctrl+s"]],
  ["Control_L + Shift + Page_Down", ["ctrl+shift+pagedown"]],
  ["ctrl-alt-Delete", ["ctrl+alt+delete"]],
  ["⌘⇧Z", ["ctrl+shift+z"]],
  ["ctrl++", ["ctrl++"]],
  ["ctrl+plus", ["ctrl++"]],
  ["+", ["+"]],
  [" ", ["space"]],
  ["S", ["S"]],
  ["KeyA", ["a"]],
  ["Page Up", ["pageup"]],
  ["ArrowLeft Return F12 ü", ["left", "enter", "f12", "ü"]],
  ["shift", ["shift"]],
])("%j is read as %j", (text, chords) => {
  expect(read(text)).toEqual(chords);
});

test("cmd and mod are the platform's primary modifier, while ctrl is always ctrl", () => {
  expect(read("cmd+s mod+s ctrl+s", "ctrl")).toEqual(["ctrl+s", "ctrl+s", "ctrl+s"]);
  expect(read("cmd+s mod+s ctrl+s", "meta")).toEqual(["meta+s", "meta+s", "ctrl+s"]);
});

test.each([
  ["Escpe", /^bad_args: .*escape/],
  ["crtl+s", /^bad_args: .*ctrl/],
  ["hello", /^bad_args: .*type/],
  ["f25", /^bad_args: /],
  ["ctrl+", /^bad_args: /],
  ["", /^bad_args: /],
])("%j is refused with a way forward", (text, refusal) => {
  expect(outcomeOf(() => read(text))).toMatch(refusal);
});

test("chords in their plain spelling read back as written", () => {
  const key = fc.constantFrom(...NAMED_KEYS, "f1", "f24", "a", "7", "/", "é");
  const chord = fc.tuple(fc.shuffledSubarray(["ctrl", "shift", "alt", "meta"]), key).map((all) => all.flat().join("+"));
  fc.assert(
    fc.property(fc.array(chord, { minLength: 1 }), (chords) => {
      expect(read(chords.join(" "))).toEqual(chords);
    }),
  );
});

test("any text is either keys or bad_args", () => {
  fc.assert(fc.property(anyText(8), (text) => /^(ok$|bad_args: )/.test(outcomeOf(() => read(text)))));
});

test("a tap releases its keys in the reverse of the order that it pressed them", () => {
  expect(tap("ctrl", "s")).toEqual([
    { kind: "key", key: "ctrl", down: true },
    { kind: "key", key: "s", down: true },
    { kind: "key", key: "s", down: false },
    { kind: "key", key: "ctrl", down: false },
  ]);
});
