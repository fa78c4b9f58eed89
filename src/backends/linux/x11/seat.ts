import type { XConnection } from "./connection";
import { heldOn, type Pair, pointClientAt } from "./devices";
import { announceKeyboard, copyKeymap, type Keymap, readKeymap } from "./keymap";
import type { Pairs } from "./pairs";
import { CONFIGURE, CURRENT_TIME, CW, EVENT, NONE, REVERT_TO_PARENT, STACK, words } from "./requests";

/** Far enough from the corner to miss hot corners. */
const PARKING_INSET = 3;
/** Shifted by a button's number, this is its bit in a state. */
const BUTTON_MASK = 1 << 7;

/**
 * A second pointer and keyboard for the agent, with a connection whose requests mean those. `x` is ours, whose
 * requests mean the person's.
 */
export class AgentSeat {
  private readonly parking: number;
  private copied = "";

  private constructor(
    private readonly person: XConnection,
    readonly x: XConnection,
    readonly pair: Pair,
  ) {
    pointClientAt(x, NONE, pair);
    x.ask("XKEYBOARD.UseExtension", [1, 0]);
    this.parking = person.createWindow(0, 0);
    // A cursor whose mask is empty, so that the parked pointer is not seen.
    const [bitmap, cursor, context] = [person.newId(), person.newId(), person.newId()];
    person.send("CreatePixmap", [1, bitmap, person.root, 1, 1]);
    person.send("CreateGC", [context, bitmap, 0]);
    person.send("PolyFillRectangle", [bitmap, context], Buffer.from([0, 0, 0, 0, 1, 0, 1, 0]));
    person.send("CreateCursor", [cursor, bitmap, bitmap]);
    person.send("ChangeWindowAttributes", [this.parking, CW.Cursor], words(cursor));
    person.sync();
  }

  /** Undefined when the server cannot make one. */
  static create(person: XConnection, connect: () => XConnection, pairs: Pairs): AgentSeat | undefined {
    if (!["XInputExtension", "XKEYBOARD", "XTEST", "SHAPE"].every((name) => person.extension(name))) return undefined;
    const pair = pairs.add();
    const seat = pair && AgentSeat.takeOver(person, connect, pair);
    seat?.park();
    seat?.focus(NONE);
    seat?.keymap();
    return seat;
  }

  /** The seat of a pair that is there already. */
  static takeOver(person: XConnection, connect: () => XConnection, pair: Pair): AgentSeat {
    const x = connect();
    x.ask("XInputExtension.XIQueryVersion", [2, 2]);
    return new AgentSeat(person, x, pair);
  }

  /** Releases whatever is down, and takes the pointer off every app. True if a button was down. */
  letGo(): boolean {
    const { x } = this;
    const keys = x.ask("QueryKeymap")?.subarray(8) ?? Buffer.alloc(0);
    const mask = heldOn(x);
    const buttons = [1, 2, 3].filter((button) => mask & (BUTTON_MASK << button));
    for (let keycode = 0; keycode < keys.length * 8; keycode++) {
      if ((keys[keycode >> 3] ?? 0) & (1 << (keycode & 7))) x.send("XTEST.FakeInput", [EVENT.KeyRelease, keycode]);
    }
    for (const button of buttons) x.send("XTEST.FakeInput", [EVENT.ButtonRelease, button]);
    this.park();
    return buttons.length > 0;
  }

  /** The person's keymap, which the agent's keyboard is kept a copy of: apps read one and get keys from both. */
  keymap(): Keymap {
    const keymap = readKeymap(this.person);
    const content = JSON.stringify([...keymap.strokes]);
    if (content === this.copied) return keymap;
    copyKeymap(this.person, this.x);
    // An app that was pointed at this seat when the person changed their layout has read the old one.
    if (this.copied) announceKeyboard(this.x);
    this.x.sync();
    this.copied = content;
    return keymap;
  }

  focus(window: number): void {
    this.x.send("SetInputFocus", [REVERT_TO_PARENT, window, CURRENT_TIME]);
  }

  /** Moves the pointer onto a pixel of our own, where it hovers over no app. */
  park(): void {
    const { x } = this;
    const screen = x.rect(x.root)();
    const [left, top] = [(screen?.width ?? 0) - PARKING_INSET, (screen?.height ?? 0) - PARKING_INSET];
    x.send(
      "ConfigureWindow",
      [this.parking, CONFIGURE.x | CONFIGURE.y | CONFIGURE.stackMode],
      words(left, top, STACK.above),
    );
    x.send("MapWindow", [this.parking]);
    x.send("XTEST.FakeInput", [EVENT.MotionNotify, 0, CURRENT_TIME, x.root, left, top]);
    x.sync();
  }
}
