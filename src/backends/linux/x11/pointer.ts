import { DeskhandError } from "../../../errors";
import { contains, offsetBy, relativeTo } from "../../../geometry";
import type { Button, Point } from "../../backend";
import { ALLOW, GRAB, type Hands } from "./hands";
import { type Loans, pixels } from "./loans";
import { CURRENT_TIME, EVENT, MASK, NONE, SHAPE } from "./requests";
import { type Layer, popupsOf, readStack } from "./stack";
import type { XWindow } from "./windows";

const BUTTONS: Record<Button, number> = { left: 1, middle: 2, right: 3, back: 8, forward: 9 };
const WHEEL = { up: 4, down: 5, left: 6, right: 7 } as const;

/** Pointer input for one window, which reaches it through whatever covers it, and reaches nothing else. */
export class PointerSender {
  constructor(
    private readonly hands: Hands,
    private readonly window: XWindow,
    /** All windows, front to back. A drag may end in another of the app's. */
    private readonly windows: XWindow[],
    private readonly loans: Loans,
  ) {}

  /** GTK reads the shapes of the windows above once, as a drag begins. So its whole way is cleared before that. */
  prepare(path: Point[]): void {
    const { x } = this.hands;
    const points = path.map((point) => offsetBy(point, this.window.bounds));
    using _ = x.grab();
    for (const end of [points[0], points.at(-1)]) if (end) this.clearWay(end);
    const stack = readStack(x);
    const own = this.windows.filter(({ pid }) => pid === this.window.pid).map(({ frame }) => frame);
    for (const cover of stack.slice(stack.findIndex(({ id }) => own.includes(id)))) {
      const under = points.filter((point) => contains(cover.rect, point));
      if (under.length > 0 && !own.includes(cover.id) && cover.pid !== this.window.pid) this.punch(cover, under);
    }
  }

  move(point: Point): void {
    const { x } = this.hands;
    const at = offsetBy(point, this.window.bounds);
    using _ = x.grab();
    this.clearWay(at);
    if (this.hands.buttons.length > 0) this.refuseDrops();
    x.send("XTEST.FakeInput", [EVENT.MotionNotify, 0, CURRENT_TIME, x.root, at.x, at.y]);
  }

  button(button: Button, down: boolean): void {
    using _ = this.hands.x.grab();
    if (down) this.press(BUTTONS[button]);
    else this.release(BUTTONS[button]);
  }

  wheel(dx: number, dy: number): void {
    using _ = this.hands.x.grab();
    for (const [notches, button] of [
      [Math.abs(dy), dy < 0 ? WHEEL.up : WHEEL.down],
      [Math.abs(dx), dx < 0 ? WHEEL.left : WHEEL.right],
    ] as const) {
      for (let notch = 0; notch < notches; notch++) {
        this.press(button);
        this.release(button);
      }
    }
  }

  /**
   * The press is caught by a grab of ours on the receiver and then replayed, which skips the window manager's own
   * grabs. So a click neither raises nor focuses the window, and is never one of the manager's shortcuts.
   */
  private press(button: number): void {
    const { hands } = this;
    const { x } = hands;
    const where = x.ask("QueryPointer", [x.root]);
    const receiver = this.clearWay({ x: where?.readInt16LE(16) ?? -1, y: where?.readInt16LE(18) ?? -1 });
    const caught =
      x.ask("GrabPointer", [0, receiver, MASK.ButtonPress, GRAB.sync, GRAB.async, NONE, NONE, CURRENT_TIME])?.[1] ===
      GRAB.success;
    // A grab that is neither from a button of ours nor from a menu of the app would take the click elsewhere.
    if (!caught && hands.buttons.length === 0 && popupsOf(x, this.window.pid).length === 0) {
      throw new DeskhandError("user_busy", "Another app holds the pointer, as an open menu does. Try again later.");
    }
    hands.buttons.push(button);
    hands.noteHeld();
    if (caught) x.send("AllowEvents", [ALLOW.syncPointer, CURRENT_TIME]);
    x.send("XTEST.FakeInput", [EVENT.ButtonPress, button]);
    if (!caught) return;
    x.send("AllowEvents", [ALLOW.replayPointer, CURRENT_TIME]);
    x.send("UngrabPointer", [CURRENT_TIME]);
  }

  private release(button: number): void {
    const { hands } = this;
    if (!hands.buttons.includes(button)) return;
    hands.x.send("XTEST.FakeInput", [EVENT.ButtonRelease, button]);
    hands.buttons.splice(hands.buttons.indexOf(button), 1);
    hands.noteHeld();
  }

  /** Takes the pixel at `at` out of the input shape of each window above the receiver there, which it returns. */
  private clearWay(at: Point): number {
    const { x } = this.hands;
    const stack = readStack(x);
    const screen = x.rect(x.root)();
    if (!screen || !contains(screen, at)) {
      throw new DeskhandError(
        "unsupported",
        "That point is off the screen. Move the window with computer_window, or use a ref.",
      );
    }
    const popups = popupsOf(x, this.window.pid, stack).flatMap(({ id, rect }) => (contains(rect, at) ? [id] : []));
    const owner = [this.window, ...this.windows].find(
      ({ pid, bounds }) => pid === this.window.pid && contains(bounds, at),
    );
    const frame = owner?.frame;
    const reachable = stack.some(({ id }) => id === frame || popups.includes(id));
    for (let left = reachable ? stack.length : 0; left > 0; left--) {
      const top = x.ask("TranslateCoordinates", [x.root, x.root, at.x, at.y])?.readUInt32LE(8) ?? NONE;
      if (popups.includes(top)) return top;
      if (owner && top === frame) return owner.xid;
      const cover = stack.find(({ id }) => id === top);
      if (!cover) break;
      if (cover.popup && cover.drawn && cover.rect.width >= screen.width && cover.rect.height >= screen.height) {
        throw new DeskhandError(
          "user_busy",
          "The screen is locked, or something covers all of it. Ask the person to unlock it.",
        );
      }
      this.punch(cover, [at]);
    }
    throw new DeskhandError(
      "not_found",
      "That point is not in a window of the app. Take a new screenshot, or use a ref.",
    );
  }

  private punch({ id, rect }: Layer, onScreen: Point[]): void {
    const { x } = this.hands;
    const { holes } = this.loans.current;
    const origin = x.rect(id)() ?? rect;
    const points = onScreen.map((point) => relativeTo(point, origin));
    const known = holes.find(({ window }) => window === id);
    const shape = known ? undefined : x.ask("SHAPE.GetRectangles", [id, SHAPE.input]);
    const whole =
      shape?.readUInt32LE(8) === 1 &&
      shape.readUInt16LE(36) >= rect.width - 2 &&
      shape.readUInt16LE(38) >= rect.height - 2;
    const hole = known ?? { window: id, shaped: !whole, points: [] };
    if (!known) holes.push(hole);
    if (hole.shaped) hole.points = [...hole.points, ...points];
    if (!known || hole.shaped) this.loans.record(x);
    x.send("SHAPE.Rectangles", [SHAPE.subtract, SHAPE.input, 0, id, 0, 0], pixels(points));
  }

  /** Toolkits find a drop's target by their own reckoning. Whatever they make of it, no other app takes the drop. */
  private refuseDrops(): void {
    const { x } = this.hands;
    const foreign = this.windows
      .filter(({ pid }) => pid !== this.window.pid)
      .map(({ xid }) => ({ window: xid, aware: x.numbers(xid, "XdndAware") }));
    const taken = foreign.flatMap(({ window, aware }) =>
      aware()
        .slice(0, 1)
        .map((version) => ({ window, version })),
    );
    if (taken.length === 0) return;
    this.loans.current.dropTargets.push(...taken);
    this.loans.record(x);
    for (const { window } of taken) x.send("DeleteProperty", [window, x.atom("XdndAware")]);
  }
}
