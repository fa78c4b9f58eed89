import { DeskhandError } from "../../../errors";
import type { GuardParts } from "./guard";
import { catchKeys, type Hands } from "./hands";
import { readKeymap, XKB_USE_CORE_KEYBOARD } from "./keymap";
import type { Loans } from "./loans";
import { WindowOrder } from "./order";
import { CURRENT_TIME, EVENT, NONE } from "./requests";
import { ancestry, focusOf, isViewable, popupsOf } from "./stack";
import type { XWindow } from "./windows";

const ACTIVATION_MS = 2_000;
const MOVES_BACK = 3;
const LOCK_MASK = 1 << 1;

/** The person's own pointer and keyboard, on loan until disposed. */
export class Foreground implements AsyncDisposable {
  readonly hands: Hands;
  private readonly before: { active: number; x: number; y: number };
  private readonly subscription: Disposable;
  private readonly minimized = new Set<string>();
  private holder?: XWindow;
  private order?: WindowOrder;

  constructor(
    private readonly parts: GuardParts,
    private readonly loans: Loans,
  ) {
    const { x, windows, events, person } = parts;
    this.subscription = events.subscribe();
    const pointer = x.ask("QueryPointer", [x.root]);
    this.before = {
      active: windows.activeWindow(),

      x: pointer?.readInt16LE(16) ?? 0,
      y: pointer?.readInt16LE(18) ?? 0,
    };
    const state = x.ask("XKEYBOARD.GetState", [XKB_USE_CORE_KEYBOARD]);
    const locks = { modifiers: state?.[11] ?? 0, group: state?.[13] ?? 0 };
    if (locks.modifiers & LOCK_MASK || locks.group) {
      loans.current.locks = locks;
      loans.record();
      x.send("XKEYBOARD.LatchLockState", [XKB_USE_CORE_KEYBOARD, LOCK_MASK, 0, 1, 0]);
    }
    person.borrowed = true;
    this.hands = {
      x,
      get keys() {
        return loans.current.keys;
      },
      get buttons() {
        return loans.current.buttons;
      },
      keymap: () => readKeymap(x),
      noteHeld: () => loans.record(),
    };
  }

  /** Brings the window to the front. Once it has been there, a focus that has left its app is the person's doing. */
  async enter(window: XWindow, signal?: AbortSignal): Promise<void> {
    const { x, windows, events } = this.parts;
    if (this.holder && isViewable(x, this.holder.xid)) this.receiver(window);
    this.order ??= new WindowOrder(x, windows, (each) => x.pidOf(each)() === window.pid);
    if (window.minimized) this.minimized.add(window.id);
    const arrived = (): boolean => ancestry(x, focusOf(x)).includes(window.xid);
    if (!arrived()) windows.bringForward(window.xid);
    if (!(await events.bell.until(arrived, ACTIVATION_MS, signal))) {
      throw new DeskhandError(
        "user_busy",
        "The window did not come to the front, so nothing was sent. Try again later.",
      );
    }
    this.holder = window;
    // A manager may animate the way back from the task bar.
    const inPlace = (): boolean => JSON.stringify(x.rect(window.xid)()) === JSON.stringify(window.outer);
    if (window.minimized) await events.bell.until(inPlace, ACTIVATION_MS, signal);
  }

  receiver(window: XWindow): number {
    const focus = focusOf(this.parts.x);
    if (this.parts.x.pidOf(focus)() === window.pid && !this.isGrabbedAway(window, focus)) return focus;
    throw new DeskhandError(
      "user_busy",
      "Another app has taken the keyboard, so the rest was not sent. Observe the app before you go on.",
    );
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const { x, windows, events, person } = this.parts;
    const { active } = this.before;
    using _ = this.subscription;
    this.loans.giveBack("keys", "buttons", "locks", "holes", "dropTargets");
    const current = windows.activeWindow();
    const personMoved =
      current !== NONE &&
      this.holder !== undefined &&
      isViewable(x, this.holder.xid) &&
      x.pidOf(current)() !== this.holder.pid;
    if (!personMoved) {
      x.send("XTEST.FakeInput", [EVENT.MotionNotify, 0, CURRENT_TIME, x.root, this.before.x, this.before.y]);
      for (const window of this.minimized) await windows.setState({ window, state: "minimized" }).catch(() => {});
      if (active !== NONE && active !== current) windows.bringForward(active);

      await events.bell.until(
        () => windows.activeWindow() === active || !windows.stacking().includes(active),
        ACTIVATION_MS,
      );
      await events.managerCaughtUp();
      for (let moves = 0; moves < MOVES_BACK && this.order?.restore(); moves++) await events.managerCaughtUp();
    }
    x.sync();
    x.drain();
    person.borrowed = false;
  }

  /** A lock screen or a password prompt gets every key by a grab, wherever the focus is. */
  private isGrabbedAway({ pid }: XWindow, focus: number): boolean {
    const { x } = this.parts;
    if (this.hands.keys.length > 0 || this.hands.buttons.length > 0) return false;
    const free = catchKeys(x, focus);
    x.send("UngrabKeyboard", [CURRENT_TIME]);
    return !free && popupsOf(x, pid).length === 0;
  }
}
