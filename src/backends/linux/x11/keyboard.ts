import { DeskhandError } from "../../../errors";
import type { Key } from "../../backend";
import type { XConnection } from "./connection";
import { ALLOW, GRAB, type Hands } from "./hands";
import { type Keymap, keysymOf, type Stroke } from "./keymap";
import type { Loans } from "./loans";
import { CURRENT_TIME, EVENT, NONE, pack, words } from "./requests";

/** So few keys wait in the app's queue at a time that Pause takes effect at once. */
const CHUNK = 40;
const SHIFT_MASK = 1;
const MODIFIERS = ["ctrl", "shift", "alt", "meta"];

export interface KeyboardParts {
  /** A connection whose requests mean the person's keyboard. */
  person: XConnection;
  loans: Loans;
  /** Returns once the app has read every key so far. */
  caughtUp(): Promise<void>;
  /** The window that has these hands' keys. It throws if that is not the app's. */
  receiver(): number;
  /**
   * Qt reads every real key in the light of the person's Shift, Caps Lock and layout group, whichever keyboard it came
   * from. It takes the state that an event carries only from one that a client has sent.
   */
  sendAsClient: boolean;
}

/** Keys and text for one window, in any layout. */
export class KeySender {
  private readonly keymap: Keymap;
  /** Characters outside the layout, and the spare keycodes that give them for now. */
  private readonly lent = new Map<number, number>();

  constructor(
    private readonly hands: Hands,
    private readonly parts: KeyboardParts,
  ) {
    this.keymap = hands.keymap();
  }

  async key(key: Key, down: boolean): Promise<void> {
    const keysym = keysymOf(key);
    if (down && !this.strokeOf(keysym)) await this.lend([keysym]);
    const stroke = this.strokeOf(keysym);
    if (!stroke) return;
    const [ctrl, alt] = ["ctrl", "alt"].map((name) => this.hands.keys.includes(this.keycodeOf(name)));
    // The server itself acts on these, and no grab keeps them from it.
    if (down && ctrl && alt && /^(f\d+|backspace)$/.test(key)) {
      throw new DeskhandError(
        "unsupported",
        "That shortcut leaves or ends the desktop session, so it is never sent. Use the app's menu.",
      );
    }
    using _ = this.hands.x.grab();
    if (this.parts.sendAsClient && !MODIFIERS.includes(key)) {
      const state = this.hands.x.ask("QueryPointer", [this.hands.x.root])?.readUInt16LE(24) ?? 0;
      // Both at once, so that nothing can stay down.
      if (down) this.post(this.parts.receiver(), stroke, state);
      return;
    }
    if (!down) {
      this.release(stroke.keycode);
      return;
    }
    const shift = stroke.shift && !MODIFIERS.includes(key) && !this.hands.keys.includes(this.keycodeOf("shift"));
    const receiver = this.parts.receiver();
    if (shift) this.press(this.keycodeOf("shift"), receiver);
    this.press(stroke.keycode, receiver);
    if (shift) this.release(this.keycodeOf("shift"));
  }

  async text(text: string): Promise<void> {
    const keysyms = [...text].map(keysymOf);
    for (let start = 0; start < keysyms.length; ) {
      const chunk = this.nextChunk(keysyms, start);
      if (chunk.some((keysym) => !this.strokeOf(keysym)))
        await this.lend(chunk.filter((keysym) => !this.keymap.strokes.has(keysym)));
      this.type(chunk);
      start += chunk.length;
      await this.parts.caughtUp();
    }
  }

  /** Apps look a keycode up when they get round to its event, so a loan lasts until they have. */
  async finish(): Promise<void> {
    if (this.lent.size === 0) return;
    try {
      await this.parts.caughtUp();
    } finally {
      for (const keycode of this.lent.values()) this.hands.x.send("ChangeKeyboardMapping", [1, keycode, 1], words(0));
      this.parts.loans.giveBack("keycodes");
    }
  }

  private type(keysyms: number[]): void {
    using _ = this.hands.x.grab();
    const receiver = this.parts.receiver();
    const shift = this.keycodeOf("shift");
    for (const stroke of keysyms.flatMap((keysym) => this.strokeOf(keysym) ?? [])) {
      if (this.parts.sendAsClient) {
        this.post(receiver, stroke, 0);
        continue;
      }
      if (stroke.shift) this.fake(EVENT.KeyPress, shift);
      this.fake(EVENT.KeyPress, stroke.keycode);
      this.fake(EVENT.KeyRelease, stroke.keycode);
      if (stroke.shift) this.fake(EVENT.KeyRelease, shift);
    }
  }

  /** As many characters from `start` as the spare keycodes can serve at once. */
  private nextChunk(keysyms: number[], start: number): number[] {
    const foreign = new Set<number>();
    const chunk: number[] = [];
    for (const keysym of keysyms.slice(start, start + CHUNK)) {
      if (!this.keymap.strokes.has(keysym)) foreign.add(keysym);
      if (foreign.size > this.keymap.spare.length && chunk.length > 0) break;
      chunk.push(keysym);
    }
    return chunk;
  }

  private async lend(keysyms: number[]): Promise<void> {
    const { person, loans, caughtUp } = this.parts;
    const wanted = [...new Set(keysyms)];
    if (wanted.length > this.keymap.spare.length) {
      throw new DeskhandError(
        "unsupported",
        "The keyboard layout has no spare key for a character outside it. Use paste.",
      );
    }
    if (this.lent.size > 0) await caughtUp();
    const keycodes = this.keymap.spare.slice(0, wanted.length);
    loans.current.keycodes = [...new Set([...loans.current.keycodes, ...keycodes])];
    loans.record();
    for (const [keysym, keycode] of this.lent) if (keycodes.includes(keycode)) this.lent.delete(keysym);
    wanted.forEach((keysym, index) => {
      const keycode = keycodes[index] ?? 0;
      this.lent.set(keysym, keycode);
      // Twice, or the server would make a lower and an upper case of it.
      for (const x of new Set([this.hands.x, person]))
        x.send("ChangeKeyboardMapping", [1, keycode, 2], words(keysym, keysym));
    });
    this.hands.x.sync();
    await caughtUp();
  }

  private strokeOf(keysym: number): Stroke | undefined {
    const keycode = this.lent.get(keysym);
    return keycode === undefined ? this.keymap.strokes.get(keysym) : { keycode, shift: false };
  }

  private keycodeOf(key: Key): number {
    return this.keymap.strokes.get(keysymOf(key))?.keycode ?? 0;
  }

  /** As with buttons, a replayed key skips the desktop's own shortcuts, which could reach any other app. */
  private press(keycode: number, receiver: number): void {
    const { hands } = this;
    const { x } = hands;
    const caught = x.ask("GrabKeyboard", [0, receiver, CURRENT_TIME, GRAB.async, GRAB.sync])?.[1] === GRAB.success;
    hands.keys.push(keycode);
    hands.noteHeld();
    if (caught) x.send("AllowEvents", [ALLOW.syncKeyboard, CURRENT_TIME]);
    this.fake(EVENT.KeyPress, keycode);
    if (!caught) return;
    x.send("AllowEvents", [ALLOW.replayKeyboard, CURRENT_TIME]);
    x.send("UngrabKeyboard", [CURRENT_TIME]);
  }

  private release(keycode: number): void {
    const { hands } = this;
    if (!hands.keys.includes(keycode)) return;
    this.fake(EVENT.KeyRelease, keycode);
    hands.keys.splice(hands.keys.indexOf(keycode), 1);
    hands.noteHeld();
  }

  private post(window: number, { keycode, shift }: Stroke, state: number): void {
    const { x } = this.hands;
    for (const type of [EVENT.KeyPress, EVENT.KeyRelease]) {
      const SAME_SCREEN = 1;
      const event = pack(
        "BBxxIIIIHHHHHB",
        type,
        keycode,
        CURRENT_TIME,
        x.root,
        window,
        NONE,
        0,
        0,
        0,
        0,
        state | (shift ? SHIFT_MASK : 0),
        SAME_SCREEN,
      );
      x.sendEvent(window, 0, event);
    }
  }

  private fake(type: number, keycode: number): void {
    this.hands.x.send("XTEST.FakeInput", [type, keycode]);
  }
}
