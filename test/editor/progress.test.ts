import { expect, test } from "vitest";
import { progressOf } from "../../src/extension/tools/progress";
import { CATALOG } from "../../src/service/tools/catalog";

test("a batch is told by its first steps, without its text, values or keys", () => {
  const steps = [
    { action: "type", name: "Password", text: "secret" },
    { action: "set_value", ref: "e4", value: "secret" },
    { action: "key", key: "s e c r e t" },
    { action: "click", name: "Save" },
  ];
  expect(progressOf("computer_act", { app: "form", steps })).toBe(
    "Operating “form”: type in “Password”, set value, key and 1 more",
  );
  expect(progressOf("computer_clipboard", { action: "write", text: "secret" })).toBe("Writing to the clipboard");
});

test("a long name is cut between characters", () => {
  expect(progressOf("computer_observe", { window: `a${"🐳".repeat(50)}` })).toBe(`Reading “a${"🐳".repeat(19)}…”`);
});

test.each([null, 7, { steps: [null, { action: {} }], app: [], action: { toString: 0 }, kind: "[a](b)" }])(
  "input that does not fit, such as %j, is not echoed",
  (input) => {
    for (const { name } of CATALOG) expect(progressOf(name, input) ?? "").toMatch(/^[\w :,]*$/);
  },
);
