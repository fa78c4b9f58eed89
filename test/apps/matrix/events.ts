import { existsSync, readFileSync } from "node:fs";
import type { Button } from "../../../src/backends/backend";

/** What an app says has reached it. Every fixture speaks this one vocabulary. */
export interface AppEvent {
  /** `reset` ends one cell's events and begins the next one's. */
  event: "reset" | "press" | "release" | "move" | "wheel" | "text" | "command" | "drop" | "selection" | "popup";
  /** From the corner of the pad, which is the area that logs the pointer. */
  x?: number;
  y?: number;
  button?: Button;
  count?: number;
  modifiers?: string[];
  /** A field's whole text, a command's name, a wheel's direction, what was dropped, or the selected cells. */
  value?: string;
}

/** The colours by which a screenshot shows a fixture's parts. Only Tk's entry has one. */
export const COLOURS = { Pad: "#c8ff32", Source: "#ff00c8", Bin: "#00ffe1", Entry: "#ffb400" } as const;

/** The finished lines of a fixture's log. */
export function readLog(path: string): AppEvent[] {
  const lines = existsSync(path) ? readFileSync(path, "utf8").match(/.+\r?\n/g) : [];
  return (lines ?? []).map((line) => JSON.parse(line));
}
