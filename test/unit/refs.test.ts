import { expect, test } from "vitest";
import type { Role, UiNode } from "../../src/backends/backend";
import type { Element } from "../../src/service/observation/element";
import { toElements } from "../../src/service/observation/flatten";
import { Refs } from "../../src/service/observation/refs";
import { counter } from "./counter";
import { fc } from "./property";
import { outcomeOf } from "./samples";

const element = (id: string, role: Role = "button", name = "", window = "w"): Element => ({
  id,
  role,
  name,
  window,
  states: [],
});

test("a ref lasts as long as its element, whatever its name, and is never another's", () => {
  const sighting = fc.tuple(fc.constantFrom(..."abcd"), fc.constantFrom("w", "v"), fc.string());
  fc.assert(
    fc.property(fc.array(sighting, { size: "medium" }), (sightings) => {
      const refs = new Refs(counter());
      const given = sightings.map(([id, window, name]) => refs.of(element(id, "button", name, window)));
      for (const [index, [node, window]] of sightings.entries())
        expect(refs.resolve(given[index]!)).toMatchObject({ node, window });
      expect(new Set(given).size).toBe(new Set(sightings.map(([id, window]) => id + window)).size);
    }),
  );
});

test("a row that the toolkit reuses for other data gets other refs, for what is in it too", () => {
  const refs = new Refs(counter());
  const refsIn = (name: string): string[] => {
    const button: UiNode = { id: "button", role: "button", name: "Open", states: [], children: [] };
    return toElements({ id: "row", role: "listitem", name, states: [], children: [button] }, "w").map((each) =>
      refs.of(each),
    );
  };
  expect([refsIn("a.txt"), refsIn("b.txt"), refsIn("a.txt")]).toEqual([
    ["e1", "e2"],
    ["e3", "e4"],
    ["e1", "e2"],
  ]);
});

test("a ref that was never shown is stale_ref, and what is no ref is bad_args", () => {
  expect(outcomeOf(() => new Refs(counter()).resolve("e1"))).toMatch(/^stale_ref: /);
  expect(outcomeOf(() => new Refs(counter()).resolve("Save"))).toMatch(/^bad_args: .*name/);
});

test("a ref that has been forgotten is stale, and its number is not given out again", () => {
  const refs = new Refs(counter());
  const first = refs.of(element("first"));
  for (let index = 0; index < 50_000; index++) refs.of(element(String(index)));
  expect(outcomeOf(() => refs.resolve(first))).toMatch(/^stale_ref: /);
  expect(refs.of(element("first"))).toBe("e50002");
});
