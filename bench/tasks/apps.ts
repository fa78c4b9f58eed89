import { basename } from "node:path";
import { openCalc, openChromium, type Spreadsheet, type WebPage } from "../../test/support/toolkit-apps";
import { until } from "../../test/support/until";
import type { Workspace } from "./workspace";

/** Mousepad can take its own save for another program's change, and Calculator would download exchange rates. */
const GSETTINGS = `[org/xfce/mousepad/preferences/file]
monitor-changes=false

[org/gnome/calculator]
refresh-interval=0
`;

export const fixture = (name: string): URL => new URL(`fixtures/${name}`, import.meta.url);

/** The settings that every task starts from, whether its setup or its solution starts the app. */
export async function presetApps(space: Workspace): Promise<void> {
  await space.write("../.config/glib-2.0/settings/keyfile", GSETTINGS);
}

export function openMousepad(space: Workspace, path: string): Promise<void> {
  return space.open(["mousepad", "--disable-server", path], basename(path));
}

export function openFeatherPad(space: Workspace, path: string): Promise<void> {
  return space.open(["featherpad", "--standalone", path], basename(path));
}

export function openCalculator(space: Workspace): Promise<void> {
  return space.open(["gnome-calculator"], "Calculator");
}

export function openWidgetFactory(space: Workspace): Promise<void> {
  return space.open(["gtk3-widget-factory"], "gtk3-widget-factory", { x: 0, y: 0, width: 1500, height: 860 });
}

export async function openPage(space: Workspace, page: string | URL): Promise<WebPage> {
  return space.own(await openChromium(space.desktop, page));
}

export async function openSheet(space: Workspace, rows: (string | number)[][]): Promise<Spreadsheet> {
  return space.own(await openCalc(space.desktop, rows));
}

/** A shell in the Documents folder, which is busy with `command` if there is one. */
export async function openXterm(space: Workspace, command = ""): Promise<void> {
  const profile = await space.write("../.config/bashrc", `cd ~/Documents\n: > ~/.config/ready\n${command}\n`);
  await space.desktop.open(["xterm", "-title", "Shell", "-e", "bash", "--rcfile", profile], "Shell");
  await until("the shell to start", () =>
    space.read("../.config/ready").then(
      () => true,
      () => false,
    ),
  );
}
