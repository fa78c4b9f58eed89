import { expect, test } from "vitest";
import { idOf, parseId } from "../../src/backends/linux/atspi/ids";
import { addressOf, parseAddress } from "../../src/service/observation/address";
import { fc } from "./property";

const cell = fc.record({ row: fc.nat(1_048_575), column: fc.nat(16_383) }).map((each) => ({ ...each }));

test.each([
  [0, 0, "A1"],
  [9, 25, "Z10"],
  [0, 26, "AA1"],
  [0, 702, "AAA1"],
  [1_048_575, 16_383, "XFD1048576"],
])("row %i, column %i is %s", (row, column, address) => {
  expect(addressOf({ row, column })).toBe(address);
});

test("every address reads back, in either case", () => {
  fc.assert(
    fc.property(cell, (each) => {
      expect(parseAddress(addressOf(each))).toEqual(each);
      expect(parseAddress(addressOf(each).toLowerCase())).toEqual(each);
    }),
  );
});

test("dollar signs are allowed, and a name is no address", () => {
  expect(parseAddress("$B$2")).toEqual({ row: 1, column: 1 });
  for (const text of ["", "A0", "12", "Save", "Sheet1", "A1:B2"]) expect(parseAddress(text)).toBeUndefined();
});

test("the id of an AT-SPI node reads back to its bus name, path and cell", () => {
  const path = fc.constantFrom("/org/a11y/atspi/accessible/12", "/org/a11y/atspi/accessible/root", "/org/gtk/a11y/9");
  fc.assert(
    fc.property(path, fc.option(cell, { nil: undefined }), (path, cell) => {
      expect(parseId(idOf([":1.7", path], cell))).toEqual({ ref: [":1.7", path], cell });
    }),
  );
});
