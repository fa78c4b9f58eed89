import { describe, expect, test } from "vitest";
import { z } from "zod";
import { stepSchema } from "../../src/service/actions/step";
import { type JsonSchema, parseArguments, portableSchema } from "../../src/service/tools/arguments";
import { findTool, TOOLS } from "../../src/service/tools/table";
import { anyText, fc } from "./property";
import { outcomeOf } from "./samples";

describe("the forms that models also write", () => {
  const schema = z.strictObject({ steps: z.array(stepSchema) });
  const parse = (input: unknown) => parseArguments(schema, portableSchema(schema), input).steps;

  test.each([
    ["a list given as JSON text", '[{"action":"click"}]', { action: "click" }],
    ["one item in place of a list", { action: "click", modifiers: "ctrl" }, { action: "click", modifiers: ["ctrl"] }],
    ["numbers and booleans as text", [{ action: "key", x: "4", clear: "True" }], { action: "key", x: 4, clear: true }],
    ["a number in place of text", [{ action: "set_value", value: 5 }], { action: "set_value", value: "5" }],
    ["an option in another case", [{ action: "Set Value" }], { action: "set_value" }],
    ["null for what is left out", [{ action: "click", ref: null }], { action: "click" }],
  ])("%s is understood", (_, steps, step) => {
    expect(parse({ steps })).toEqual([step]);
  });

  test("text to type is never altered, even when it looks like JSON", () => {
    fc.assert(
      fc.property(fc.oneof(anyText(), fc.json()), (text) => {
        expect(parse({ steps: [{ action: "type", text }] })).toEqual([{ action: "type", text }]);
      }),
    );
  });
});

test.each([
  [{ action: "click" }, /ref, name, or x and y/],
  [{ action: "click", name: "OK", x: 1, y: 1 }, /not both/],
  [{ action: "click", name: " " }, /name/],
  [{ action: "click", name: "OK", text: "a" }, /text does not apply/],
  [{ action: "click", name: "OK", role: "knob" }, /button/],
  [{ action: "click", name: "OK", label: "a" }, /label.*name/],
  [{ action: "type" }, /text/],
  [{ action: "type", text: "a\u001b[0m" }, /control character/],
  [{ action: "type", text: "\ud83d" }, /surrogate/],
  [{ action: "wait" }, /ms/],
  [{ action: "drag", ref: "e1", to: {} }, /to needs/],
])("the step %j is bad_args before anything runs", (step, advice) => {
  const outcome = outcomeOf(() => findTool("computer_act").prepare({ steps: [{ action: "key", key: "a" }, step] }));
  expect(outcome).toMatch(/^bad_args: /);
  expect(outcome).toMatch(advice);
});

test("a batch counts as a change unless it only waits and expects", () => {
  const reachOf = (...steps: object[]) => findTool("computer_act").prepare({ steps }).reach;
  expect(reachOf({ action: "wait", ms: 1 }, { action: "expect", text: "a" })).toBe("read");
  expect(reachOf({ action: "wait", ms: 1 }, { action: "hover", name: "a" })).toBe("change");
});

/** Mostly of the right shape, so that it gets past the first check. */
function near({ type, enum: values, properties, items, required = [] }: JsonSchema): fc.Arbitrary<unknown> {
  const fields = Object.entries(properties ?? {}).map(([name, each]) => {
    return [name, required.includes(name) ? near(each) : fc.oneof(near(each), ...Array(6).fill(fc.constant(null)))];
  });
  const scalar = type === "string" ? anyText(6) : type === "boolean" ? fc.boolean() : fc.integer({ min: -1, max: 9 });
  const list = items && fc.array(near(items), { maxLength: 2 });
  const fitting = properties ? fc.record(Object.fromEntries(fields)) : values ? fc.constantFrom(...values) : list;
  return fc.oneof({ arbitrary: fitting ?? scalar, weight: 9 }, fc.jsonValue({ maxDepth: 1 }));
}

test.each(TOOLS)("any JSON given to $name is accepted, or refused in one coded line", (tool) => {
  fc.assert(
    fc.property(near(tool.listing().inputSchema), (input) => {
      expect(outcomeOf(() => tool.prepare(input))).toMatch(/^(ok|(bad_args|too_large): .+)$/);
    }),
  );
});
