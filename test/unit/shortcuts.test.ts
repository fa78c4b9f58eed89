import { expect, test } from "vitest";
import { parseShortcut } from "../../src/backends/linux/atspi/shortcuts";
import { parseKeys } from "../../src/service/actions/keys";

test.each([
  ["s;<Alt>f:s;<Primary>s", "ctrl+s"],
  [";;<Control><Shift>Page_Up", "ctrl+shift+pageup"],
  [";;F11", "f11"],
  ["Ctrl+Shift+S", "ctrl+shift+s"],
  ["Ctrl+;", "ctrl+;"],
])("the binding %s is shown in a form that a key step reads as %s", (binding, chord) => {
  const chords = parseKeys(parseShortcut(binding)!, "ctrl");
  expect(chords.map(({ modifiers, key }) => [...modifiers, key].join("+"))).toEqual([chord]);
});

test.each(["", "s;<Alt>f:s;", ";;"])("the binding %j has no shortcut", (binding) => {
  expect(parseShortcut(binding)).toBeUndefined();
});
