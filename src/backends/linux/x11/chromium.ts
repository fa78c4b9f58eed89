import { toolkitOf } from "../apps/processes";
import { awaitRest } from "../apps/rest";
import type { XConnection } from "./connection";
import type { GuardParts } from "./guard";
import { catchKeys } from "./hands";
import { CURRENT_TIME } from "./requests";

/** The person's keys wait no longer than twice this. */
const HOLD_MS = 150;

/**
 * Whether a window is Chromium's own, in a browser or an Electron app. Its file dialogs are GTK's. Toolkits name a
 * leader for their windows, and it does not.
 */
export function isChromium(x: XConnection, window: number): boolean {
  const [leader, role, pid] = [
    x.numbers(window, "WM_CLIENT_LEADER"),
    x.text(window, "WM_WINDOW_ROLE"),
    x.pidOf(window),
  ];
  return leader().length === 0 && (/^browser(-window)?$/.test(role() ?? "") || toolkitOf(pid()) === "chromium");
}

/**
 * Runs `leave` while the person's keys wait, if they go to Chromium. That crashes when the last assistive program
 * leaves the bus while it handles a key: the bridge removes its key listener from the list that is being run through.
 */
export async function betweenKeys({ x, windows, events }: GuardParts, leave: () => void): Promise<void> {
  const window = windows.manager() ? windows.all().find(({ active }) => active) : undefined;
  if (!window || !isChromium(x, window.xid) || !catchKeys(x, window.xid)) return leave();
  try {
    x.drain();
    await events.appCaughtUp(window, AbortSignal.timeout(HOLD_MS)).catch(() => {});
    leave();
    await awaitRest(window.pid, HOLD_MS);
  } finally {
    x.send("UngrabKeyboard", [CURRENT_TIME]);
    x.sync();
  }
}
