import { expect, test } from "vitest";
import { ROLES } from "../../src/backends/backend";
import { matchName, parseRole, search } from "../../src/service/observation/search";
import { elementsIn, node, outcomeOf } from "./samples";

const elements = elementsIn(
  node("button", "Save all"),
  node("button", "Save"),
  node("menu", "File", { children: [node("menuitem", "Save As…"), node("menuitem", "Quit")] }),
  node("textbox", "E-mail:", { value: "someone at work", hint: "Where to write" }),
  node("checkbox", "Quit"),
);
const matches = (name: string, role?: string) => matchName(elements, { name, role }).matches.map(({ id }) => id);
const found = (query: string) => search(elements, query, undefined).map(({ id }) => id);

test.each([
  ["an exact name beats a partial one", "Save", ["button Save"]],
  ["case and spacing do not count", " save  ALL", ["button Save all"]],
  ["nor does an ellipsis", "Save As...", ["menuitem Save As…"]],
  ["nor does a colon", "e-mail", ["textbox E-mail:"]],
  ["a part serves when no name is exact", "all", ["button Save all"]],
  ["equal names are all given", "Quit", ["menuitem Quit", "checkbox Quit"]],
  ["a menu path chooses among them", "File > Quit", ["menuitem Quit"]],
  ["a value is no name", "someone", []],
])("in a step's name, %s", (_, name, ids) => {
  expect(matches(name)).toEqual(ids);
});

test("a role narrows the matches, under the names that other platforms give it too", () => {
  expect(matches("Quit", "Check Box")).toEqual(["checkbox Quit"]);
  expect(matches("mail", "entry")).toEqual(["textbox E-mail:"]);
  for (const role of ROLES) expect(outcomeOf(() => parseRole(role))).toBe("ok");
  for (const role of ["knob", "constructor"]) expect(outcomeOf(() => parseRole(role))).toMatch(/^bad_args: .*textbox/);
});

test("a query looks for all its words in names, paths, values and hints, with exact names first", () => {
  expect(found("save")).toEqual(["button Save", "button Save all", "menuitem Save As…"]);
  expect(found("quit file")).toEqual(["menuitem Quit"]);
  expect(found("work where")).toEqual(["textbox E-mail:"]);
  expect(found("save quit")).toEqual([]);
});
