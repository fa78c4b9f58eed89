import type { TestDesktop } from "../../test/support/desktop";
import { succeeded } from "../../test/support/results";
import { calling, type Route } from "../trial";

/** How cua-driver names a window. It is handed this, where Deskhand looks its target up on the clock. */
export interface CuaWindow {
  pid: number;
  window_id: number;
}

export async function cuaWindow({ x11 }: TestDesktop, title: string): Promise<CuaWindow> {
  const id = await x11.window(title);
  return { pid: Number(await x11.run("xdotool", "getwindowpid", id)), window_id: Number(id) };
}

/** Its default budget of 250 elements is its fastest read, though on a large tree that ends before the content. */
export function cuaObserve(window: CuaWindow): Route {
  return calling("get_window_state", { ...window, include_screenshot: false });
}

/** Its query filters only what the walk has reached. Neither the default budget nor the `page` tool gets to a far link. */
export function cuaFind(window: CuaWindow, query: string): Route {
  const unbounded = { max_elements: 100_000, timeout_ms: 50_000 };
  return calling("get_window_state", { ...window, include_screenshot: false, query, ...unbounded });
}

export function cuaWindowShot(window: CuaWindow): Route {
  return calling("get_window_state", { ...window, include_accessibility_tree: false });
}

/**
 * Acts by element token, and reads nothing afterwards. The same step in `run_steps`, at a point of the window or with
 * the agent cursor off is no faster, and in the foreground it is slower.
 */
export function cuaOnElement(window: CuaWindow, name: string, tool: "click" | "type_text", args: object = {}): Route {
  return async (client) => {
    const { text } = await succeeded(client.call("get_window_state", { ...window, include_screenshot: false }));
    const snapshot = text.match(/snapshot_id=(\w+)/)?.[1];
    const row = [...text.matchAll(/\[(\d+)\] [a-z ]+ "(.*?)"/g)].find(([, , label]) => label === name)?.[1];
    if (!snapshot || !row) throw new Error(`cua-driver has no token for "${name}" in:\n${text}`);
    return () => client.call(tool, { pid: window.pid, element_token: `${snapshot}:${row}`, ...args });
  };
}
