import type { ScriptedSolutions } from "../agent";
import { calculator } from "./calculator";
import { chromium } from "./chromium";
import { featherpad } from "./featherpad";
import { mousepad } from "./mousepad";
import { widgetFactory } from "./widget-factory";
import { xterm } from "./xterm";

export const BACKGROUND_SOLUTIONS: ScriptedSolutions[] = [
  mousepad,
  widgetFactory,
  calculator,
  featherpad,
  chromium,
  xterm,
];

/** Here a dialog, pane or menu of the app takes the person's focus as it opens. That is not held against cua-driver. */
export const APP_TAKES_FOCUS: string[] = [
  "mousepad-preference",
  "mousepad-launch",
  "calculator-mode",
  ...Object.keys(featherpad.byTask),
];
