import type { CuaSolutions } from "../agent";
import { calc } from "./calc";
import { calculator } from "./calculator";
import { chromium } from "./chromium";
import { featherpad } from "./featherpad";
import { mousepad } from "./mousepad";
import { tk } from "./tk";
import { widgetFactory } from "./widget-factory";
import { xterm } from "./xterm";

export const FOREGROUND_SOLUTIONS: CuaSolutions[] = [
  mousepad,
  widgetFactory,
  calculator,
  featherpad,
  chromium,
  calc,
  xterm,
  tk,
];
