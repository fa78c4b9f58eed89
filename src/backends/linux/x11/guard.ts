import type { XConnection } from "./connection";
import { CORE_PAIR, pointClientAt } from "./devices";
import type { DesktopEvents } from "./events";
import { GRAB } from "./hands";
import type { Person } from "./person";
import {
  CONFIGURE,
  CURRENT_TIME,
  EVENT,
  MASK,
  NONE,
  pack,
  REDIRECT_AUTOMATIC,
  REVERT_TO_PARENT,
  STACK,
  words,
} from "./requests";
import type { AgentSeat } from "./seat";
import { ancestry, frameOf, isViewable } from "./stack";
import type { X11Windows, XWindow } from "./windows";

// From X.h.
const NOTIFY_NONLINEAR = 3;
const NOTIFY_NONLINEAR_VIRTUAL = 4;

/** An app that takes the focus back this often wins, or the two would fight for ever. */
const MOST_CORRECTIONS = 100;
const FALLBACK_MS = 500;

/** The app that the agent works in: the process of a window, or those of an app that is being launched. */
export interface Subject {
  window?: XWindow;
  includes(pid: number): boolean;
}

export interface GuardParts {
  x: XConnection;
  windows: X11Windows;
  events: DesktopEvents;
  person: Person;
}

/**
 * Keeps the person's focus and window order while the agent works in an app, or launches one.
 *
 * The app and the window manager are pointed at the agent's seat, so that a dialog or menu that takes "the" keyboard
 * takes the agent's, and the person loses no keystroke. What the manager then believes is put right.
 */
export class FocusGuard implements Disposable {
  /** The person's window, and the window within it that has their keys. */
  private theirs = { active: NONE, focus: NONE };
  /** The managed windows that the app's windows must stay under, from bottom to top. */
  private above: number[] = [];
  /** The app's windows as they were, and those that were under all of them. */
  private own: number[] = [];
  private below: number[] = [];
  private readonly earlier: Set<number>;
  private readonly redirected = new Set<number>();
  private readonly pointed = new Set<number>();
  private readonly subscriptions: Disposable[];
  private readonly manager?: number;
  private vanishedAt = Number.NEGATIVE_INFINITY;
  private corrections = 0;
  private scheduled = false;
  private active = true;

  constructor(
    private readonly parts: GuardParts,
    private readonly seat: AgentSeat | undefined,
    readonly subject: Subject,
  ) {
    const { x, windows, events, person } = parts;
    this.subscriptions = [
      events.subscribe(() => this.schedule()),
      person.listen(),
      x.listen((type, event) => {
        if (type === EVENT.UnmapNotify) this.vanishedAt = performance.now();
        if (type === EVENT.CreateNotify) this.onCreate(event.readUInt32LE(8));
        if (type === EVENT.MapNotify && event[12] === 1) this.onPopup(event.readUInt32LE(8));
      }),
    ];
    this.earlier = new Set(windows.stacking());
    this.manager = windows.manager();
    this.adopt();
    if (this.manager) this.point(this.manager);
    this.pointApp();
    x.sync();
  }

  /** Goes on guarding for another call, if that is on the same app. */
  resume({ pid }: XWindow): boolean {
    if (this.subject.window?.pid !== pid) return false;
    this.corrections = 0;
    this.pointApp();
    if (this.manager) this.point(this.manager);
    this.parts.x.sync();
    return true;
  }

  async caughtUp(): Promise<void> {
    if (this.subject.window) await this.parts.events.appCaughtUp(this.subject.window).catch(() => {});
  }

  /** Gives the agent's keys to a window, without the manager taking that for the person's choice. */
  focusAgent(window: number): void {
    if (!this.seat) return;
    const { x } = this.seat;
    let wasWithPerson: boolean;
    {
      using _ = x.grab();
      wasWithPerson = ancestry(x, x.ask("GetInputFocus")?.readUInt32LE(8) ?? NONE).includes(this.theirs.active);
      this.seat.focus(window);
      this.remindManager(x);
    }
    if (wasWithPerson) this.remindApp();
  }

  /** Lets the manager serve the person's seat again. The app stays with the agent's, for a menu that is still open. */
  releaseManager(): void {
    this.correct();
    if (this.manager) this.unpoint(this.manager);
  }

  [Symbol.dispose](): void {
    const { x } = this.parts;
    this.releaseManager();
    this.active = false;
    for (const window of this.pointed) this.unpoint(window);
    for (const window of this.redirected) x.send("Composite.UnredirectWindow", [window, REDIRECT_AUTOMATIC]);
    x.sync();
    this.focusAgent(NONE);
    for (const subscription of this.subscriptions) subscription[Symbol.dispose]();
  }

  private point(window: number): void {
    if (!this.seat || this.pointed.has(window)) return;
    this.pointed.add(window);
    pointClientAt(this.parts.x, window, this.seat.pair);
  }

  private unpoint(window: number): void {
    if (this.pointed.delete(window)) pointClientAt(this.parts.x, window, CORE_PAIR);
  }

  /** An app that the person is in stays theirs. */
  private pointApp(): void {
    const { x, windows } = this.parts;
    if (this.belongs(this.theirs.active)) return;
    for (const window of windows.stacking()) {
      if (![...this.pointed].some((each) => x.sameClient(each, window)) && this.belongs(window)) this.point(window);
    }
  }

  /** An app that is being launched is pointed at the agent's seat before its first window can take the focus. */
  private onCreate(window: number): void {
    const known = [...this.earlier, ...this.pointed].some((each) => this.parts.x.sameClient(each, window));
    if (!this.subject.window && !known && this.belongs(window)) this.point(window);
  }

  /** A menu or tooltip opens on top of everything. It goes under the person's windows, with pixels of its own. */
  private onPopup(window: number): void {
    const { x, windows } = this.parts;
    const lowest = this.above.find((each) => windows.stacking().includes(each));
    if (lowest === undefined || !this.belongs(window) || !x.extension("Composite")) return;
    if (!this.redirected.has(window)) x.send("Composite.RedirectWindow", [window, REDIRECT_AUTOMATIC]);
    this.redirected.add(window);
    x.send(
      "ConfigureWindow",
      [window, CONFIGURE.sibling | CONFIGURE.stackMode],
      words(frameOf(x, lowest), STACK.below),
    );
  }

  private belongs(window: number): boolean {
    return window !== NONE && this.subject.includes(this.parts.x.pidOf(window)());
  }

  private coreFocus(): number {
    return this.parts.x.ask("GetInputFocus")?.readUInt32LE(8) ?? NONE;
  }

  /** Takes the desktop as it is now for the way the person wants it. */
  private adopt(): void {
    const { x, windows } = this.parts;
    const stacking = windows.stacking();
    const focus = this.coreFocus();
    const holder = ancestry(x, focus).find((window) => stacking.includes(window));
    this.theirs = { active: holder ?? windows.activeWindow(), focus };
    const level = this.subject.window
      ? stacking.findLastIndex((window) => this.belongs(window))
      : stacking.indexOf(this.theirs.active) - 1;
    this.own = stacking.filter((window) => this.belongs(window));
    this.below = stacking.slice(0, Math.max(0, stacking.indexOf(this.own[0] ?? NONE)));
    this.above = level < -1 ? [] : stacking.slice(level + 1).filter((window) => !this.belongs(window));
    if (this.belongs(this.theirs.active))
      for (const window of this.pointed) if (window !== this.manager) this.unpoint(window);
  }

  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    setImmediate(() => {
      this.scheduled = false;
      if (this.active) this.correct();
    });
  }

  private correct(): void {
    const { x, windows, person } = this.parts;
    const active = windows.activeWindow();
    const stacking = windows.stacking();
    const moved = active !== this.theirs.active;
    // When a window closes, the manager falls back on one of its own choosing.
    const fallback = this.earlier.has(active) && performance.now() - this.vanishedAt < FALLBACK_MS;
    if (
      !isViewable(x, this.theirs.active) ||
      person.isSwitching ||
      this.belongs(this.theirs.active) ||
      (moved && active !== NONE && !fallback && !this.belongs(active))
    ) {
      // The person chose this, but the manager gave the agent's keyboard to it instead of theirs.
      if (active !== NONE && !ancestry(x, this.coreFocus()).includes(active)) this.handOver(active);
      this.adopt();
      return;
    }
    if (this.corrections > MOST_CORRECTIONS) return;
    const focus = this.coreFocus();
    const stolen =
      !ancestry(x, focus).includes(this.theirs.active) &&
      this.belongs(ancestry(x, focus).find((window) => stacking.includes(window)) ?? focus);
    if (stolen) x.send("SetInputFocus", [REVERT_TO_PARENT, this.theirs.focus, CURRENT_TIME]);
    if (moved) this.remindManager(x);
    const lowest = this.above.find((window) => stacking.includes(window)) ?? NONE;
    const risen =
      lowest === NONE
        ? []
        : stacking
            .slice(stacking.indexOf(lowest))
            .filter((window) => !this.above.includes(window) && this.belongs(window));
    for (const window of risen) windows.putUnder(window, lowest);
    // openbox takes "under this one" to mean "under all".
    const own = stacking.find((window) => this.own.includes(window)) ?? NONE;
    const sunk =
      risen.length === 0 &&
      own !== NONE &&
      stacking.slice(stacking.indexOf(own)).some((window) => this.below.includes(window));
    for (const window of sunk ? this.below.toReversed() : []) windows.putUnder(window, own);
    if (stolen || moved || sunk || risen.length > 0) this.corrections++;
  }

  /**
   * GTK takes the agent's keyboard leaving a window for the loss of the focus, though the person's is still there.
   * A grab of theirs and its end tell it again. Keys wait meanwhile, so none is lost.
   */
  private remindApp(): void {
    const { x } = this.parts;
    using _ = x.grab();
    x.ask("GrabKeyboard", [0, this.coreFocus(), CURRENT_TIME, GRAB.async, GRAB.sync]);
    x.send("UngrabKeyboard", [CURRENT_TIME]);
  }

  private handOver(window: number): void {
    const { x } = this.parts;
    using _ = x.grab();
    x.send("SetInputFocus", [REVERT_TO_PARENT, window, CURRENT_TIME]);
  }

  /**
   * The server tells of a window's getting the focus only when no other keyboard has it, so the manager never hears
   * that the person's window still does. Managers listen on the window itself, or on their frame around it.
   */
  private remindManager(x: XConnection): void {
    const { active } = this.theirs;
    if (active === NONE) return;
    for (const window of ancestry(x, active)) {
      x.sendEvent(
        window,
        MASK.FocusChange,
        pack("BBxxIB", EVENT.FocusIn, window === active ? NOTIFY_NONLINEAR : NOTIFY_NONLINEAR_VIRTUAL, window, 0),
      );
    }
  }
}
