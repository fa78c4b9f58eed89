import { Bell } from "../../../waiting";
import type { XConnection } from "./connection";
import { CORE_PAIR } from "./devices";
import { EVENT, pack } from "./requests";

// From XI2.h.
const XI_RAW = { keyPress: 13, keyRelease: 14, buttonPress: 15, buttonRelease: 16, motion: 17 } as const;
/** Mod1 and Mod4, which window managers use to switch windows. */
const SWITCHING_MODIFIERS = (1 << 3) | (1 << 6);
const SOURCE_APPLICATION = 1;
const ANY_BUTTON = 0x1f00;
const LAST_CLICK_BUTTON = 3;
/** A change of focus this soon after a click or a switching key is the person's doing. */
const INTENT_MS = 700;

/** Notices that the person uses their keyboard or pointer. It keeps the time of that, and never which key it was. */
export class Person {
  readonly clicked = new Bell();
  clicks = 0;
  private lastInputAt = 0;
  private lastIntentAt = Number.NEGATIVE_INFINITY;
  private listeners = 0;
  /** While we send with the person's devices, their events are ours. */
  borrowed = false;

  constructor(private readonly x: XConnection) {
    const xinput = x.extension("XInputExtension");
    if (xinput) x.ask("XInputExtension.XIQueryVersion", [2, 2]);
    x.listen((type, event) => {
      // A task bar or a launcher asks for a window on the person's behalf. An app that asks for itself says so.
      const asked = type === EVENT.ClientMessage && event.readUInt32LE(8) === x.atom("_NET_ACTIVE_WINDOW");
      if (asked && event.readUInt32LE(12) !== SOURCE_APPLICATION) this.lastIntentAt = performance.now();
      if (type !== EVENT.GenericEvent || event[1] !== xinput?.opcode || this.borrowed) return;
      const kind = event.readUInt16LE(8);
      const clicked = kind === XI_RAW.buttonPress && event.readUInt32LE(16) <= LAST_CLICK_BUTTON;
      this.lastInputAt = performance.now();
      if (clicked || (kind === XI_RAW.keyPress && this.mask() & SWITCHING_MODIFIERS))
        this.lastIntentAt = this.lastInputAt;
      if (!clicked) return;
      this.clicks++;
      this.clicked.ring();
    });
  }

  listen(): Disposable {
    if (this.listeners++ === 0) {
      // For all we know, the person was typing a moment ago.
      this.lastInputAt = performance.now();
      this.select(Object.values(XI_RAW).reduce((mask, bit) => mask | (1 << bit), 0));
    }
    return { [Symbol.dispose]: () => void (--this.listeners === 0 && this.select(0)) };
  }

  /** Whether the person has just done something that changes windows. */
  get isSwitching(): boolean {
    return performance.now() - this.lastIntentAt < INTENT_MS || (this.mask() & SWITCHING_MODIFIERS) !== 0;
  }

  async awaitGap(gapMs: number, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    using _ = this.listen();
    const deadline = performance.now() + timeoutMs;
    for (;;) {
      const holding = (this.mask() & ANY_BUTTON) !== 0 || this.x.ask("QueryKeymap")?.subarray(8).some(Boolean);
      if (holding && !this.borrowed) this.lastInputAt = performance.now();
      const idleAt = this.lastInputAt + gapMs;
      if (idleAt <= performance.now()) return true;
      if (idleAt > deadline) return false;
      await this.clicked.next(idleAt - performance.now(), signal);
    }
  }

  private mask(): number {
    return this.x.ask("QueryPointer", [this.x.root])?.readUInt16LE(24) ?? 0;
  }

  private select(mask: number): void {
    if (!this.x.extension("XInputExtension")) return;
    const masks = [CORE_PAIR.pointer, CORE_PAIR.keyboard].map((device) => pack("HHI", device, 1, mask));
    this.x.send("XInputExtension.XISelectEvents", [this.x.root, masks.length], Buffer.concat(masks));
  }
}
