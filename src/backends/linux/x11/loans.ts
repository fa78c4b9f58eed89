import type { Point } from "../../backend";
import { hasEnded } from "../apps/processes";
import type { XConnection } from "./connection";

import { XKB_USE_CORE_KEYBOARD } from "./keymap";
import { EVENT, NONE, pack, SHAPE, words } from "./requests";

const PROPERTY = "_DESKHAND_LOANS";

interface Borrowed {
  /** Pixels taken out of windows' input shapes. They are listed only for a window with a shape of its own. */
  holes: { window: number; shaped: boolean; points: Point[] }[];
  /** Windows whose XdndAware, which gives their protocol version, is taken away for the length of a drag. */
  dropTargets: { window: number; version: number }[];
  /** Spare keycodes that were given a character. */
  keycodes: number[];
  /** What is down on the person's own keyboard and pointer, and the locks that were taken off. */
  keys: number[];
  buttons: number[];
  locks?: { modifiers: number; group: number };
}

const nothing = (): Borrowed => ({ holes: [], dropTargets: [], keycodes: [], keys: [], buttons: [] });

/** Asked only as this driver starts, when anything under its own id is from an earlier holder of that. */
function isDead(pid: number): boolean {
  return pid === process.pid || hasEnded(pid);
}

export function pixels(points: Point[]): Buffer {
  return Buffer.concat(points.map(({ x, y }) => pack("HHHH", x, y, 1, 1)));
}

/**
 * What this driver has changed on the person's desktop. It is written to the root window before each change, so that
 * the next driver can undo it if this one is killed.
 */
export class Loans {
  current = nothing();

  constructor(private readonly x: XConnection) {}

  /** Undoes what drivers that are no longer running left behind. */
  collect(): void {
    const { x } = this;
    using _ = x.grab();

    const all = this.read();
    for (const [pid, borrowed] of Object.entries(all)) {
      if (!isDead(Number(pid))) continue;
      this.undo({ ...nothing(), ...borrowed });
      delete all[pid];
    }
    this.write(all);
  }

  /** While another connection of ours has grabbed the server, only that one may be used. */
  record(x = this.x): void {
    const all: Record<string, Borrowed> = { ...this.read(x), [process.pid]: this.current };
    if (JSON.stringify(this.current) === JSON.stringify(nothing())) delete all[process.pid];
    this.write(all, x);
  }

  giveBack(...kinds: (keyof Borrowed)[]): void {
    const due = { ...nothing(), ...Object.fromEntries(kinds.map((kind) => [kind, this.current[kind]])) };
    if (JSON.stringify(due) === JSON.stringify(nothing())) return;
    this.undo(due);
    for (const kind of kinds) Object.assign(this.current, { [kind]: nothing()[kind] });
    this.record();
  }

  private undo({ holes, dropTargets, keycodes, keys, buttons, locks }: Borrowed): void {
    const { x } = this;
    for (const key of keys) x.send("XTEST.FakeInput", [EVENT.KeyRelease, key]);
    for (const button of buttons) x.send("XTEST.FakeInput", [EVENT.ButtonRelease, button]);
    if (locks) x.send("XKEYBOARD.LatchLockState", [XKB_USE_CORE_KEYBOARD, 0xff, locks.modifiers, 1, locks.group]);
    for (const keycode of keycodes) x.send("ChangeKeyboardMapping", [1, keycode, 1], words(NONE));
    for (const { window, version } of dropTargets)
      x.setProperty(window, x.atom("XdndAware"), { type: x.atom("ATOM"), format: 32, data: words(version) });
    for (const { window, shaped, points } of holes) {
      if (shaped) x.send("SHAPE.Rectangles", [SHAPE.union, SHAPE.input, 0, window, 0, 0], pixels(points));
      else x.send("SHAPE.Mask", [SHAPE.set, SHAPE.input, window, 0, 0, NONE]);
    }
  }

  private read(x = this.x): Record<string, Borrowed> {
    try {
      return JSON.parse(x.text(x.root, PROPERTY)() ?? "{}");
    } catch {
      return {};
    }
  }

  private write(all: Record<string, Borrowed>, x = this.x): void {
    if (Object.keys(all).length === 0) x.send("DeleteProperty", [x.root, x.atom(PROPERTY)]);
    else
      x.setProperty(x.root, x.atom(PROPERTY), {
        type: x.atom("UTF8_STRING"),
        format: 8,
        data: Buffer.from(JSON.stringify(all)),
      });
  }
}
