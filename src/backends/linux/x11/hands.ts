import type { XConnection } from "./connection";
import type { Keymap } from "./keymap";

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
