import type { XConnection } from "./connection";
import { CORE_PAIR, pointClientAt } from "./devices";
import type { DesktopEvents } from "./events";

import { WindowOrder } from "./order";
import type { Intent, Person } from "./person";
import { CURRENT_TIME, EVENT, MASK, NONE, pack, REDIRECT_AUTOMATIC, REVERT_TO_PARENT } from "./requests";
import type { AgentSeat } from "./seat";
import { ancestry, focusOf, isViewable } from "./stack";
import type { X11Windows, XWindow } from "./windows";

// From X.h.
const NOTIFY_NONLINEAR = 3;
const NOTIFY_NONLINEAR_VIRTUAL = 4;
const POINTER_ROOT = 1;
/** An app that takes the focus back this often wins, or the two would fight for ever. */
const MOST_CORRECTIONS = 100;
/** A move of the focus this soon after a window has closed is the manager's own choice. */
const FALLBACK_MS = 1_000;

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
 * While it is tight, the app and the window manager are pointed at the agent's seat, so that a dialog or menu that
 * takes "the" keyboard takes the agent's, and the person loses no keystroke. Once loose, it only gives back what is taken.
 */
export class FocusGuard implements Disposable {
  /** The person's window, and the window within it that has their keys. */
  private theirs = { active: NONE, focus: NONE };
  private order: WindowOrder;
  private readonly earlier: Set<number>;
  private readonly redirected = new Set<number>();
  private readonly pointed = new Set<number>();
  private bystanders: number[] = [];
  private readonly subscriptions: Disposable[];
  private readonly manager: number;
  private vanishedAt = Number.NEGATIVE_INFINITY;
  private corrections = 0;
  private scheduled = false;
  private yielding = 0;
  private state: "tight" | "loose" | "ended" = "loose";

  constructor(
    private readonly parts: GuardParts,
    private readonly seat: AgentSeat | undefined,
    readonly subject: Subject,
  ) {
    const { x, windows, events, person } = parts;
    this.subscriptions = [
      events.subscribe(() => this.schedule()),
      person.listen({ intent: (intent) => void this.yieldTo(intent), motion: () => this.releaseBystanders() }),
      x.listen((type, event) => {
        const window = event.readUInt32LE(8);
        if (type === EVENT.UnmapNotify && !x.sameClient(window, events.ownWindow)) this.vanishedAt = performance.now();
        if (type === EVENT.FocusOut) this.schedule();
        if (type === EVENT.CreateNotify && this.state === "tight") this.pointApp([window]);
        if (type === EVENT.MapNotify && event[12] === 1 && this.belongs(window))
          this.order.tuck(window, this.redirected);
      }),
    ];
    this.earlier = new Set(windows.stacking());
    this.manager = windows.manager() ?? NONE;
    this.order = this.adopt();
    this.tighten();
  }

  tighten(): void {
    const { x, windows } = this.parts;
    this.state = "tight";
    this.corrections = 0;
    this.pointManager();
    this.pointApp(windows.stacking());
    this.pointBystanders();
    x.sync();
  }

  /** Gives the manager back to the person. With `app`, that too, which would close a menu that it has open. */
  loosen(app: boolean): void {
    this.correct();
    this.state = "loose";
    this.unpoint(this.manager);
    this.releaseBystanders();
    if (app) this.leaveApp();
  }

  [Symbol.dispose](): void {
    this.loosen(true);
    this.state = "ended";
    for (const window of this.redirected) this.parts.x.send("Composite.UnredirectWindow", [window, REDIRECT_AUTOMATIC]);
    for (const subscription of this.subscriptions) subscription[Symbol.dispose]();
  }

  /** Gives the agent's keys to a window, without the manager taking that for the person's choice. */
  focusAgent(window: number): void {
    if (!this.seat) return;
    const { x } = this.seat;
    const before = focusOf(x);
    if (before === window) return;
    // The person is on their way to another window, and the manager must not be reminded of the one that they left.
    if (this.yielding > 0) this.theirs.active = this.managed(focusOf(this.parts.x)) ?? this.theirs.active;
    using _ = x.grab();
    const { active } = this.theirs;
    this.seat.focus(window);
    this.remindManager(x);
    // GTK takes the agent's keyboard leaving a window for the loss of the focus, though the person's is still there.
    if (ancestry(x, before).includes(active)) x.sendEvent(active, 0, focusIn(active, NOTIFY_NONLINEAR));
  }

  private point(window: number): void {
    if (!this.seat || window === NONE || this.pointed.has(window)) return;
    this.pointed.add(window);
    pointClientAt(this.parts.x, window, this.seat.pair);
  }

  private pointManager(): void {
    if (this.state === "tight" && this.yielding === 0 && !this.belongs(this.theirs.active)) this.point(this.manager);
  }

  /** A client is named by one of its windows, and the one that it was pointed by may have closed since. */
  private unpoint(window: number): void {
    const { x, windows } = this.parts;
    if (!this.pointed.delete(window)) return;
    for (const each of [window, ...windows.stacking().filter((other) => x.sameClient(other, window))])
      pointClientAt(x, each, CORE_PAIR);
  }

  /** An app that the person is in stays theirs. */
  private pointApp(candidates: number[]): void {
    if (this.belongs(this.theirs.active)) return;
    for (const window of candidates) {
      if (![...this.pointed].some((each) => this.parts.x.sameClient(each, window)) && this.belongs(window))
        this.point(window);
    }
  }

  /**
   * When the app's last window closes, the manager has some other app take the focus. So those are pointed away from
   * the person's keyboard too, until the person reaches for the pointer.
   */
  private pointBystanders(): void {
    const { x, windows } = this.parts;
    if (this.belongs(this.theirs.active) || this.yielding > 0) return;
    const others = windows
      .stacking()
      .filter((window) => ![this.theirs.active, ...this.pointed].some((each) => x.sameClient(each, window)));
    for (const window of others) this.point(window);
    this.bystanders.push(...others);
  }

  private releaseBystanders(): void {
    for (const window of this.bystanders.splice(0)) this.unpoint(window);
  }

  private leaveApp(): void {
    for (const window of this.pointed) if (window !== this.manager) this.unpoint(window);
    this.parts.x.sync();
    this.focusAgent(NONE);
  }

  private readonly belongs = (window: number): boolean =>
    window > POINTER_ROOT && this.subject.includes(this.parts.x.pidOf(window)());

  /** Takes the desktop as it is now for the way the person wants it. */
  private adopt(): WindowOrder {
    const { x, windows } = this.parts;
    const focus = focusOf(x);
    this.theirs = { active: this.managed(focus) ?? windows.activeWindow(), focus };
    this.order = new WindowOrder(x, windows, this.belongs, this.subject.window ? undefined : this.theirs.active);
    return this.order;
  }

  /** The managed window that holds a window. */
  private managed(window: number): number | undefined {
    const stacking = this.parts.windows.stacking();
    return ancestry(this.parts.x, window).find((each) => stacking.includes(each));
  }

  /** The manager may have acted on the person's wish with the agent's keyboard, before we heard of it. */
  private async yieldTo({ window }: Intent): Promise<void> {
    const { x, windows, events } = this.parts;
    this.yielding++;
    const wasPointed = this.pointed.has(this.manager);
    this.unpoint(this.manager);
    this.releaseBystanders();
    await events.managerCaughtUp();
    this.yielding--;
    if (this.state === "ended") return;
    const active = windows.activeWindow();
    const wanted = active !== this.theirs.active && this.parts.person.chose(active) ? active : window;
    const involved = wasPointed || (wanted !== undefined && this.belongs(wanted));
    if (wanted !== undefined && isViewable(x, wanted) && (involved || this.managed(focusOf(x)) === wanted))
      this.follow(wanted);
    else this.correct();
    this.pointManager();
  }

  private follow(window: number): void {
    const { x } = this.parts;
    if (window !== NONE && this.managed(focusOf(x)) !== window)
      x.send("SetInputFocus", [REVERT_TO_PARENT, window, CURRENT_TIME]);
    this.releaseBystanders();
    this.adopt();
    if (this.belongs(this.theirs.active)) this.leaveApp();
    if (this.parts.windows.activeWindow() === this.theirs.active) return;
    this.remindManager(x);
    // Until the manager has heard, the window that it names is no new choice.
    this.yielding++;
    void this.parts.events.managerCaughtUp().then(() => {
      this.yielding--;
      this.pointManager();
    });
  }

  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    setImmediate(() => {
      this.scheduled = false;
      if (this.state !== "ended") this.correct();
    });
  }

  private correct(): void {
    const { x, windows, person } = this.parts;
    if (this.yielding > 0 || this.corrections > MOST_CORRECTIONS) return;
    const active = windows.activeWindow();
    const focus = focusOf(x);
    const holder = this.managed(focus);
    const fallback = performance.now() - this.vanishedAt < FALLBACK_MS;
    const isTheirs = (window: number): boolean =>
      window !== NONE &&
      window !== this.theirs.active &&
      (person.chose(window) || (!this.belongs(window) && !(fallback && this.earlier.has(window))));
    if (!isViewable(x, this.theirs.active) || this.belongs(this.theirs.active) || isTheirs(active)) {
      if (active !== this.theirs.active && this.pointed.has(this.manager)) this.follow(active);
      else this.adopt();
      return;
    }
    if (holder !== undefined && isTheirs(holder)) {
      this.follow(holder);
      return;
    }
    // Any other window that has the keys, such as a lock screen or a launcher, is left to have them.
    const adrift = focus <= POINTER_ROOT || focus === x.root || x.sameClient(focus, this.manager);
    const stolen = holder === undefined ? (adrift && fallback) || this.belongs(focus) : holder !== this.theirs.active;
    if (holder === this.theirs.active) this.theirs.focus = focus;
    if (stolen) x.send("SetInputFocus", [REVERT_TO_PARENT, this.theirs.focus, CURRENT_TIME]);
    const misled = active !== this.theirs.active && (stolen || holder === this.theirs.active);
    if (misled) this.remindManager(x);
    if (this.order.restore() || stolen || misled) this.corrections++;
  }

  /**
   * The server tells of a window's getting the focus only when no other keyboard has it, so the manager never hears
   * that the person's window still does. Managers listen on the window itself, or on their frame around it.
   */
  private remindManager(x: XConnection): void {
    const { active } = this.theirs;
    for (const window of ancestry(x, active)) {
      const detail = window === active ? NOTIFY_NONLINEAR : NOTIFY_NONLINEAR_VIRTUAL;
      x.sendEvent(window, MASK.FocusChange, focusIn(window, detail));
    }
  }
}

function focusIn(window: number, detail: number): Buffer {
  const NOTIFY_NORMAL = 0;
  return pack("BBxxIB", EVENT.FocusIn, detail, window, NOTIFY_NORMAL);
}
