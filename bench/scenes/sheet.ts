import { readFile, rm } from "node:fs/promises";
import { basicLibrary } from "../../test/apps/matrix/calc";
import type { TestDesktop } from "../../test/support/desktop";
import { openCalc, type Spreadsheet } from "../../test/support/toolkit-apps";
import { until } from "../../test/support/until";
import { type OpenScene, sceneOf } from "../trial";
import { observation } from "./observing";

/** A sheet in which no two cells are alike. A macro changes one in each turn, and tells which are in view. */
export function observingSheet(rowCount: number, columnCount: number): OpenScene {
  const open = async (desktop: TestDesktop): Promise<Spreadsheet> => {
    const rows = Array.from({ length: rowCount }, (_, row) =>
      Array.from({ length: columnCount }, (_, column) => (column % 2 ? 1e6 * column + 1e3 * row : `v${row}-${column}`)),
    );
    const profileFiles = basicLibrary(await readFile(new URL("fixtures/sheet.bas", import.meta.url), "utf8"));
    return openCalc(desktop, rows, { profileFiles, bounds: { x: 0, y: 24, width: 1920, height: 1050 } });
  };
  return sceneOf(open, async (sheet, _turn, desktop) => {
    const report = `${sheet.path}.visible`;
    await rm(report, { force: true });
    sheet.runMacro("Standard.Witness.Stir");
    const values = await until("the sheet's report", () => readFile(report, "utf8").catch(() => ""));
    return observation(desktop, { ...sheet, id: "libreoffice" }, values.trim().split(/\r?\n/), "visible cells");
  });
}
