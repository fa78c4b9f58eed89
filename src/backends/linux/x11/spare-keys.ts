import { DeskhandError } from "../../../errors";
import type { XConnection } from "./connection";
import type { Keymap, Stroke } from "./keymap";
import type { Loans } from "./loans";
import { NONE, words } from "./requests";

/**
 * A layout, with spare keycodes lent to the characters that it lacks. Every client of the server reloads its keymap
 * at each change, so a loan lasts for a whole call, and only the one that was used longest ago is replaced.
 */
export class SpareKeys {
  /** Keysym to keycode, from least to most recently used. */
  private readonly lent = new Map<number, number>();

  /** `keyboards` are connections that each mean one keyboard. Apps may read the map of either. */
  constructor(
    readonly keymap: Keymap,
    private readonly keyboards: XConnection[],
    private readonly loans: Loans,
  ) {}

  get anyLent(): boolean {
    return this.lent.size > 0;
  }

  strokeOf(keysym: number): Stroke | undefined {
    const keycode = this.lent.get(keysym);
    return keycode === undefined ? this.keymap.strokes.get(keysym) : { keycode, shift: false };
  }

  /** Makes every one of `keysyms` typeable. The app must have read all keys so far. */
  lend(keysyms: number[]): void {
    const { lent, loans, keymap } = this;
    const foreign = [...new Set(keysyms)].filter((keysym) => !keymap.strokes.has(keysym));
    if (foreign.length > keymap.spare.length) {
      throw new DeskhandError(
        "unsupported",
        "The keyboard layout has no spare key for a character outside it. Use paste.",
      );
    }
    for (const keysym of foreign) {
      const keycode = lent.get(keysym);
      if (keycode !== undefined && lent.delete(keysym)) lent.set(keysym, keycode);
    }
    for (const keysym of foreign.filter((each) => !lent.has(each))) {
      const [[oldest, its] = [0, 0]] = lent;
      const keycode = keymap.spare[lent.size] ?? its;
      if (keycode === its) lent.delete(oldest);
      else {
        loans.current.keycodes.push(keycode);
        loans.record();
      }
      lent.set(keysym, keycode);
      // Twice, or the server would make a lower and an upper case of it.
      for (const x of this.keyboards) x.send("ChangeKeyboardMapping", [1, keycode, 2], words(keysym, keysym));
    }
    for (const x of this.keyboards) x.sync();
  }

  giveBack(): void {
    for (const x of this.keyboards.slice(1))
      for (const keycode of this.lent.values()) x.send("ChangeKeyboardMapping", [1, keycode, 1], words(NONE));
    this.lent.clear();
    this.loans.giveBack("keycodes");
  }
}
