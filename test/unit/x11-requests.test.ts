import { expect, test } from "vitest";
import { CW, EVENT, MASK, pack, REQUESTS, words, wordsIn } from "../../src/backends/linux/x11/requests";
import { fc } from "./property";
import { child, layoutOf, protocol } from "./xcb-proto";

test.each(Object.entries(REQUESTS))("%s has the opcode, layout and reply that xcb-proto gives it", (name, ours) => {
  const [request = "", extension] = name.split(".").reverse();
  const owner = protocol(extension);
  const theirs = child(owner, ["request"], request);
  expect(ours).toEqual({
    opcode: Number(theirs.attributes.opcode),
    // A core request with no fields still has the header's spare byte.
    layout: layoutOf(theirs, owner) || (extension ? "" : "x"),
    hasReply: theirs.children.some(({ tag }) => tag === "reply"),
    isCore: extension === undefined,
  });
});

test("event numbers are those of xcb-proto", () => {
  for (const [name, number] of Object.entries(EVENT)) {
    const event = child(protocol(), ["event", "eventcopy"], name === "GenericEvent" ? "GeGeneric" : name);
    expect(number, name).toBe(Number(event.attributes.number));
  }
});

test.each([
  ["EventMask", MASK],
  ["CW", CW],
])("the bits of %s are those of xcb-proto", (enumeration, bits) => {
  for (const [name, value] of Object.entries(bits)) {
    const [bit] = child(child(protocol(), ["enum"], enumeration), ["item"], name).children;
    expect(value, name).toBe(2 ** Number(bit?.text));
  }
});

test("fields are packed little-endian, with zeros for padding and two's complement for negatives", () => {
  expect(pack("BxHI", 1, -2, 0x01020304).toString("hex")).toBe("0100feff04030201");
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 0, max: 0xffffffff })), (values) => {
      expect(wordsIn(words(...values))).toEqual(values);
    }),
  );
});
