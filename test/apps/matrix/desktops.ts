import { once } from "node:events";
import { TestDesktop } from "../../support/desktop";
import { until } from "../../support/until";

const SCREEN = { width: 1280, height: 800 };

/** Exits with 0 when a compositor has claimed the screen. */
const IS_COMPOSITED = `
import gi
gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk
raise SystemExit(not Gdk.Screen.get_default().is_composited())`;

/** The desktops that the matrix runs on, by their window manager. */
export const WINDOW_MANAGERS = {
  openbox: () => TestDesktop.start(SCREEN),
  async xfwm4() {
    const desktop = await TestDesktop.start({ ...SCREEN, windowManager: ["xfwm4", "--compositor=on"] });
    try {
      await until("xfwm4 to manage the screen", () => desktop.x11.run("wmctrl", "-m").catch(() => ""));
      await until("xfwm4 to composite", async () => {
        const [exitCode] = await once(desktop.session.spawn(["/usr/bin/python3", "-c", IS_COMPOSITED]), "exit");
        return exitCode === 0;
      });
      return desktop;
    } catch (error) {
      await desktop.close();
      throw error;
    }
  },
} satisfies Record<string, () => Promise<TestDesktop>>;

export type WindowManager = keyof typeof WINDOW_MANAGERS;
