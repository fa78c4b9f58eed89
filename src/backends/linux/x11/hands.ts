import type { XConnection } from "./connection";
import type { Keymap } from "./keymap";
import { CURRENT_TIME } from "./requests";

/** A pointer and keyboard to send with: the agent's own, or the person's on loan. */
export interface Hands {
  /** A connection whose requests mean these devices. */
  x: XConnection;
  /** The keycodes and buttons that we hold down. */
  keys: number[];
  buttons: number[];
  keymap(): Keymap;
  /** Called before something goes down, and after it is up. */
  noteHeld(): void;
}

// From X.h.
export const GRAB = { sync: 0, async: 1, success: 0 } as const;
export const ALLOW = { syncPointer: 1, replayPointer: 2, syncKeyboard: 4, replayKeyboard: 5 } as const;

/** Grabs the keyboard that `x` means, with its keys waiting meanwhile. False when another client holds it. */
export function catchKeys(x: XConnection, window: number): boolean {
  return x.ask("GrabKeyboard", [0, window, CURRENT_TIME, GRAB.async, GRAB.sync])?.[1] === GRAB.success;
}
