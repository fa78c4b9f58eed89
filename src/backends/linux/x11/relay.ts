import { isChromium } from "./chromium";
import type { XConnection } from "./connection";
import { CORE_PAIR } from "./devices";
import type { DesktopEvents } from "./events";
import { CURRENT_TIME, EVENT, keyEvent, NONE, pack } from "./requests";

/** Its owner relays. Every driver on the display hears the same keys, and each must arrive once. */
const SELECTION = "_DESKHAND_RELAY";
// From XI2.h and XI2proto.h. The first two have the numbers of their core events.
const KEY_EVENTS = (1 << EVENT.KeyPress) | (1 << EVENT.KeyRelease);
const DEVICE_EVENT = { type: 8, time: 12, keycode: 16, window: 24, modifiers: 72, group: 79 } as const;
const GROUP_SHIFT = 13;

/**
 * Keeps the person's keys working in Chromium and Electron apps, the editor among them, while an agent has a seat.
 * Chromium drops the XInput keys of every keyboard but the newest, which is the agent's (`touch_factory_x11.cc`). It
 * takes core events from anyone, so each key that it drops is sent to it again as one. None is kept.
 */
export class KeyRelay implements Disposable {
  /** Whether each managed window is one of Chromium's own. */
  private readonly relayed = new Map<number, boolean>();
  private readonly subscriptions: Disposable[];

  constructor(
    private readonly x: XConnection,

    private readonly events: DesktopEvents,
  ) {
    const xinput = x.requireExtension("XInputExtension");
    const list = x.atom("_NET_CLIENT_LIST");
    this.subscriptions = [
      events.subscribe(),
      x.listen((type, event) => {
        if (type === EVENT.PropertyNotify && event.readUInt32LE(8) === list) this.findWindows();
        if (type !== EVENT.GenericEvent || event[1] !== xinput) return;
        if ((1 << event.readUInt16LE(DEVICE_EVENT.type)) & KEY_EVENTS) this.pass(event);
      }),
    ];
    this.findWindows();
  }

  /** Comes once the seat is gone, under the same grab of the server. */
  [Symbol.dispose](): void {
    const { x } = this;
    for (const [window, relayed] of this.relayed) if (relayed) this.select(window, 0);
    x.sync();
    x.drain();
    if (x.ownerOf(SELECTION) === this.events.ownWindow)
      x.send("SetSelectionOwner", [NONE, x.atom(SELECTION), CURRENT_TIME]);
    for (const subscription of this.subscriptions) subscription[Symbol.dispose]();
  }

  private findWindows(): void {
    const open = new Set(this.x.numbers(this.x.root, "_NET_CLIENT_LIST")());
    for (const window of this.relayed.keys()) if (!open.has(window)) this.relayed.delete(window);
    for (const window of open) {
      if (this.relayed.has(window)) continue;
      this.relayed.set(window, isChromium(this.x, window));
      if (this.relayed.get(window)) this.select(window, KEY_EVENTS);
    }
  }

  private select(window: number, mask: number): void {
    this.x.send("XInputExtension.XISelectEvents", [window, 1], pack("HHI", CORE_PAIR.keyboard, 1, mask));
  }

  private pass(event: Buffer): void {
    const { x } = this;
    const { ownWindow } = this.events;
    if (x.ownerOf(SELECTION) === NONE) {
      using _ = x.grab();
      if (x.ownerOf(SELECTION) === NONE) x.send("SetSelectionOwner", [ownWindow, x.atom(SELECTION), CURRENT_TIME]);
    }
    if (x.ownerOf(SELECTION) !== ownWindow) return;
    const window = event.readUInt32LE(DEVICE_EVENT.window);
    const key = {
      type: event.readUInt16LE(DEVICE_EVENT.type),
      keycode: event.readUInt32LE(DEVICE_EVENT.keycode),
      time: event.readUInt32LE(DEVICE_EVENT.time),
      state: event.readUInt8(DEVICE_EVENT.modifiers) | (event.readUInt8(DEVICE_EVENT.group) << GROUP_SHIFT),
    };
    x.sendEvent(window, 0, keyEvent({ ...key, root: x.root, window }));
  }
}
