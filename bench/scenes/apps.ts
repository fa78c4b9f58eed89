import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { calmMousepad, type TestDesktop } from "../../test/support/desktop";
import { openApp, type RunningApp } from "../../test/support/toolkit-apps";
import { until } from "../../test/support/until";

export interface App extends RunningApp {
  /** Deskhand's id for it. */
  id: string;
  /** A colour that its window has. */
  colour: string;
  /** Changes what it shows, as the person would. Gives texts that it is then known to show. */
  stir(turn: number): Promise<string[]>;
}

export type OpenApp = (desktop: TestDesktop) => Promise<App>;

const SELECT_ALL = "ctrl+a";

/** What the focused app copies. */
export async function copied({ x11, session }: TestDesktop, ...selectingKeys: string[]): Promise<string> {
  await x11.run("xdotool", "key", ...selectingKeys, "ctrl+c");
  const paste = promisify(execFile)("xclip", ["-out", "-selection", "clipboard"], { env: session.env });
  // It fails while nobody owns the clipboard.
  return (await paste.catch(() => undefined))?.stdout ?? "";
}

/** Replaces the text of the window's focused field with a number that differs from the last turns', and gives that. */
export async function retype(
  desktop: TestDesktop,
  title: string,
  turn: number,
  firstKey = SELECT_ALL,
): Promise<string> {
  // No digit comes twice: a calculator drops a key that it still shows as pressed.
  const text = ["123", "456", "890"].map((digits, place) => digits[Math.floor(turn / 3 ** place) % 3]).join("");
  await desktop.x11.activate(title);
  await desktop.x11.run("xdotool", "key", firstKey, ...text);
  const selecting = firstKey === SELECT_ALL ? [SELECT_ALL] : [];
  await until(`${title} to hold ${text}`, async () => (await copied(desktop, ...selecting)) === text);
  return text;
}

export const openWidgetFactory: OpenApp = async (desktop) => {
  const id = "gtk3-widget-factory";
  const app = await openApp(desktop, [id], id, { x: 20, y: 40, width: 1366, height: 741 });
  const stir = async (turn: number): Promise<string[]> => [await retype(desktop, id, turn), "checkbutton", "Page 2"];
  return { ...app, id, colour: "#3584e4", stir };
};

export const openMousepad: OpenApp = async (desktop) => {
  const { home } = desktop.session;
  const title = "note.txt";
  await writeFile(join(home, title), "A short note.");
  // One that was killed with unsaved text would otherwise offer to restore it.
  const env = { ...(await calmMousepad(home)), XDG_DATA_HOME: join(home, crypto.randomUUID()) };
  const variables = Object.entries(env).map((entry) => entry.join("="));
  const command = ["env", ...variables, "mousepad", "--disable-server", join(home, title)];
  const app = await openApp(desktop, command, title, { x: 1200, y: 560, width: 640, height: 480 });
  const stir = async (turn: number): Promise<string[]> => [await retype(desktop, title, turn), "Search"];
  return { ...app, id: "mousepad", colour: "#ffffff", stir };
};
