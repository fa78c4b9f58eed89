import { mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { AWKWARD_TEXT } from "../../support/awkward-text";
import type { TestDesktop } from "../../support/desktop";
import { openApp, openChromium } from "../../support/toolkit-apps";
import { click, enter } from "./actions";
import { CALC } from "./calc";
import { type AppEvent, COLOURS, readLog } from "./events";
import type { Subject, WitnessedApp } from "./subject";

const BOUNDS = { x: 140, y: 60, width: 760, height: 640 };

const fixture = (name: string): URL => new URL(`fixtures/${name}`, import.meta.url);

/** `host` is the program that the script runs inside, if any. */
function python(script: string, host: (title: string) => string[] = () => []): Subject["open"] {
  return async (desktop: TestDesktop): Promise<WitnessedApp> => {
    const folder = await mkdtemp(join(desktop.session.home, "matrix-"));
    const title = `Matrix in ${script}`;
    const command = [...host(title), "/usr/bin/python3", "-B", fileURLToPath(fixture(script)), folder, title];
    return {
      ...(await openApp(desktop, command, title, BOUNDS)),
      events: () => readLog(join(folder, "log")),
      requestReset: () => writeFile(join(folder, "reset"), ""),
    };
  };
}

/** The columns of the matrix. */
export const APPS: Subject[] = [
  { name: "GTK 3", open: python("gtk3.py") },
  { name: "GTK 4", open: python("gtk4.py") },
  { name: "Qt", open: python("qt.py") },
  {
    name: "Chromium",
    async open(desktop) {
      const page = await openChromium(desktop, fixture("page.html"), { bounds: BOUNDS });
      return { ...page, events: () => page.reports as AppEvent[], requestReset: page.tell };
    },
  },
  CALC,
  {
    name: "xterm",
    open: python("terminal.py", (title) => ["xterm", "-T", title, "-b", "0", "-bg", COLOURS.Pad, "-e"]),
    parts: { Entry: {} },
    actions: {
      observe: "n/a",
      "click by name": "n/a",
      "drag and drop": "n/a",
      set_value: "n/a",
      select_text: "n/a",
      menu: "n/a",
      // The program gets the click, and no menu opens.
      "right click": click({ button: "right" }),
      paste: enter("paste", AWKWARD_TEXT, { key: "shift+Insert" }),
      // With ctrl or shift, xterm keeps the click for itself.
      "modifier click": click({ modifiers: ["alt"] }),
    },
  },
  {
    name: "Tk",
    open: python("tk.py"),
    parts: { Entry: COLOURS.Entry, Source: COLOURS.Source, Bin: COLOURS.Bin },
    actions: { observe: "n/a" },
  },
];
