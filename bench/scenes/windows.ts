import { fileURLToPath } from "node:url";
import type { TestDesktop } from "../../test/support/desktop";
import { openApp, type RunningApp } from "../../test/support/toolkit-apps";
import { until } from "../../test/support/until";
import { calling, type OpenScene, sceneOf } from "../trial";

const SCRIPT = fileURLToPath(new URL("fixtures/windows.py", import.meta.url));

/** One window gets a new title in each turn. */
export function listingWindows(count: number): OpenScene {
  const open = (desktop: TestDesktop): Promise<RunningApp> =>
    openApp(desktop, ["/usr/bin/python3", SCRIPT, String(count)], `Pane ${count}.`);
  return sceneOf(open, async ({ title }, turn, desktop) => {
    const { x11 } = desktop;
    await x11.run("xdotool", "set_window", "--name", `${title} Turn ${turn}`, await x11.window(title));
    const titles = await until(`${count} windows`, async () => {
      const all = await x11.titles();
      return all.length === count && all;
    });
    return {
      routes: { Deskhand: calling("computer_list", { kind: "windows" }), "cua-driver": calling("list_windows") },
      fault({ text }) {
        const listed = titles.filter((each) => text.includes(`"${each}"`)).length;
        return listed < count ? `listed ${listed} of ${count} windows` : undefined;
      },
    };
  });
}
