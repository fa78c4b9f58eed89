import { setTimeout as pause } from "node:timers/promises";
import type { XConnection } from "./connection";
import { CORE_PAIR, heldOn } from "./devices";
import { EVENT, pack } from "./requests";

import type { X11Windows } from "./windows";

// From XI2.h.
const XI_RAW = { keyPress: 13, keyRelease: 14, buttonPress: 15, buttonRelease: 16, motion: 17 } as const;
/** Mod1 and Mod4, which window managers use to switch windows. */
const SWITCHING_MODIFIERS = (1 << 3) | (1 << 6);
const SOURCE_APPLICATION = 1;
const ANY_BUTTON = 0x1f00;
const LAST_CLICK_BUTTON = 3;
/** A change of focus this soon after a click or a switching key is the person's doing. */
const INTENT_MS = 700;

/** The person has done something that may change windows. `window` is the one that they want, where that is known. */
export interface Intent {
  window?: number;
}

interface Listener {
  intent?(intent: Intent): void;
  motion?(): void;
}

/** Notices that the person uses their keyboard or pointer. It keeps the time of that, and never which key it was. */
export class Person {
  /** While we send with the person's devices, their events are ours. */
  borrowed = false;
  private lastInputAt = 0;
  private latest?: Intent & { at: number };
  private readonly listeners = new Set<Listener>();

  constructor(
    private readonly x: XConnection,
    private readonly windows: X11Windows,
  ) {
    const xinput = x.extension("XInputExtension");
    if (xinput) x.ask("XInputExtension.XIQueryVersion", [2, 2]);
    x.listen((type, event) => {
      if (this.borrowed) return;
      // A task bar or a launcher asks for a window on the person's behalf. An app that asks for itself says so.
      const asked = type === EVENT.ClientMessage && event.readUInt32LE(8) === x.atom("_NET_ACTIVE_WINDOW");
      if (asked && event.readUInt32LE(12) !== SOURCE_APPLICATION) this.intends({ window: event.readUInt32LE(4) });
      if (type !== EVENT.GenericEvent || event[1] !== xinput?.opcode) return;
      const kind = event.readUInt16LE(8);
      this.lastInputAt = performance.now();
      if (kind === XI_RAW.buttonPress && event.readUInt32LE(16) <= LAST_CLICK_BUTTON)
        this.intends({ window: this.underPointer() });
      if (kind === XI_RAW.motion) for (const listener of this.listeners) listener.motion?.();
      if (kind === XI_RAW.keyPress && heldOn(this.x) & SWITCHING_MODIFIERS) this.intends({});
    });
  }

  listen(callbacks: Listener = {}): Disposable {
    const listener = { ...callbacks };
    if (this.listeners.add(listener).size === 1) {
      // For all we know, the person was typing a moment ago.
      this.lastInputAt = performance.now();
      this.select(Object.values(XI_RAW).reduce((mask, bit) => mask | (1 << bit), 0));
    }
    return {
      [Symbol.dispose]: (): void => {
        if (this.listeners.delete(listener) && this.listeners.size === 0) this.select(0);
      },
    };
  }

  /** Whether the person has just asked for this window, or for its app. */
  chose(window: number): boolean {
    const { x, latest } = this;
    if (heldOn(this.x) & SWITCHING_MODIFIERS) return true;
    if (!latest || performance.now() - latest.at > INTENT_MS) return false;
    return latest.window === undefined || x.sameClient(latest.window, window);
  }

  async awaitGap(gapMs: number, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    using _ = this.listen();
    const deadline = performance.now() + timeoutMs;
    for (;;) {
      const holding = (heldOn(this.x) & ANY_BUTTON) !== 0 || this.x.ask("QueryKeymap")?.subarray(8).some(Boolean);
      if (holding) this.lastInputAt = performance.now();
      const idleAt = this.lastInputAt + gapMs;
      if (idleAt <= performance.now()) return true;
      if (idleAt > deadline) return false;
      await pause(idleAt - performance.now(), undefined, { signal });
    }
  }

  private intends(intent: Intent): void {
    this.latest = { ...intent, at: performance.now() };
    for (const listener of [...this.listeners]) listener.intent?.(intent);
  }

  /** A click on a panel or a menu can lead to any window. */
  private underPointer(): number | undefined {
    return this.windows.all().find(({ underPointer }) => underPointer)?.xid;
  }

  private select(mask: number): void {
    if (!this.x.extension("XInputExtension")) return;
    const masks = [CORE_PAIR.pointer, CORE_PAIR.keyboard].map((device) => pack("HHI", device, 1, mask));
    this.x.send("XInputExtension.XISelectEvents", [this.x.root, masks.length], Buffer.concat(masks));
  }
}
