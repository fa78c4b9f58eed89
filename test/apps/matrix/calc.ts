import { readFile } from "node:fs/promises";
import { openCalc } from "../../support/toolkit-apps";
import { act, dragAlongPath, last, observe } from "./actions";
import { readLog } from "./events";
import type { Subject } from "./subject";

const WHOLE_SHEET = "A1:XFD1048576";
const LIBRARY = 'xmlns:library="http://openoffice.org/2000/library"';

/** The files that make `source` the module Standard.Witness of a profile. */
export function basicLibrary(source: string): Record<string, string> {
  return {
    "basic/script.xlc": `<library:libraries ${LIBRARY}><library:library library:name="Standard" library:link="false"/></library:libraries>`,
    "basic/Standard/script.xlb": `<library:library ${LIBRARY} library:name="Standard"><library:element library:name="Witness"/></library:library>`,
    "basic/Standard/Witness.xba": `<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Witness" script:language="StarBasic"><![CDATA[${source}]]></script:module>`,
  };
}

/** LibreOffice Calc as it ships. Its witness is a macro that listens to the sheet. */
export const CALC: Subject = {
  name: "Calc",
  async open(desktop) {
    const profileFiles = basicLibrary(await readFile(new URL("fixtures/calc.bas", import.meta.url), "utf8"));
    const sheet = await openCalc(desktop, [[""]], { profileFiles });
    return {
      ...sheet,
      events: () => readLog(`${sheet.path}.log`),
      requestReset: () => sheet.runMacro("Standard.Witness.Reset"),
    };
  },
  parts: { Source: { name: "J2" }, Bin: { name: "L5" }, Entry: { name: "J8" }, Phrase: { name: "J12" } },
  submit: true,
  actions: {
    observe: observe('J2="parcel"', 'J12="alpha beta gamma"'),
    "click by name": () => act([{ action: "click", name: "C4" }], last("selection", "C4")),
    hover: () => ({
      ...act([{ action: "hover", name: "Function Wizard" }], last("popup")),
      dismiss: { action: "hover", name: "C4" },
    }),
    "drag along a path": dragAlongPath({ logsMotion: false }),
    shortcut: () => act([{ action: "key", key: "ctrl+a" }], last("selection", WHOLE_SHEET)),
    menu: () => act([{ action: "menu", path: ["Edit", "Select All"] }], last("selection", WHOLE_SHEET)),
  },
};
