import type { XConnection } from "./connection";
import { CONFIGURE, NONE, REDIRECT_AUTOMATIC, STACK, words } from "./requests";
import { frameOf } from "./stack";
import type { X11Windows } from "./windows";

/** The place of one app's windows among the others at one moment, and the way back to it. */
export class WindowOrder {
  /** Each from bottom to top. */
  private readonly below: number[];
  private readonly own: number[];
  private readonly above: number[];

  /** An app that has no window yet goes under `front`. */
  constructor(
    private readonly x: XConnection,
    private readonly windows: X11Windows,
    private readonly belongs: (window: number) => boolean,
    front?: number,
  ) {
    const stacking = windows.stacking();
    this.own = stacking.filter(belongs);
    this.below = stacking.slice(0, Math.max(0, stacking.indexOf(this.own[0] ?? NONE)));
    const first = front === undefined ? stacking.indexOf(this.own.at(-1) ?? NONE) : stacking.indexOf(front);
    this.above = first < 0 ? [] : stacking.slice(first).filter((window) => !this.own.includes(window));
  }

  /** Asks the manager for the next move back. False when all is in order. */
  restore(): boolean {
    const { windows } = this;
    const stacking = windows.stacking();
    const from = (window: number | undefined): number[] =>
      window === undefined ? [] : stacking.slice(stacking.indexOf(window));
    const lowest = this.lowestAbove(stacking);
    const risen = from(lowest).filter((window) => !this.above.includes(window) && this.belongs(window));
    for (const window of risen) windows.putUnder(window, lowest ?? NONE);
    if (risen.length > 0) return true;
    // openbox takes "under this one" to mean "under all".
    const own = stacking.find((window) => this.own.includes(window));
    const sunk = from(own).some((window) => this.below.includes(window));
    for (const window of sunk ? this.below.toReversed() : []) windows.putUnder(window, own ?? NONE);
    return sunk;
  }

  /** A menu or tooltip opens on top of everything. This puts it under the windows above, with pixels of its own. */
  tuck(popup: number, redirected: Set<number>): void {
    const { x } = this;
    const lowest = this.lowestAbove(this.windows.stacking());
    if (lowest === undefined || !x.extension("Composite")) return;
    if (!redirected.has(popup)) x.send("Composite.RedirectWindow", [popup, REDIRECT_AUTOMATIC]);
    redirected.add(popup);
    x.send("ConfigureWindow", [popup, CONFIGURE.sibling | CONFIGURE.stackMode], words(frameOf(x, lowest), STACK.below));
  }

  private lowestAbove(stacking: number[]): number | undefined {
    return this.above.find((window) => stacking.includes(window));
  }
}
