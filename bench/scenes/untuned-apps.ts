import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { openApp } from "../../test/support/toolkit-apps";
import { until } from "../../test/support/until";
import { comesTrue, type OpenScene, sceneOf } from "../trial";
import { copied, type OpenApp, retype } from "./apps";
import { routesTo } from "./elements";

const BOUNDS = { x: 100, y: 100, width: 960, height: 600 };

export const openGalculator: OpenApp = async (desktop) => {
  const id = "galculator";
  const app = await openApp(desktop, [id], id, BOUNDS);
  const stir = async (turn: number): Promise<string[]> => [await retype(desktop, id, turn, "Escape"), "sqrt", "Help"];
  return { ...app, id, colour: "#ffffff", stir };
};

export const openSpeedCrunch: OpenApp = async (desktop) => {
  const [id, title] = ["speedcrunch", "SpeedCrunch"];
  const folder = join(desktop.session.home, ".config", title);
  await mkdir(folder, { recursive: true });
  // Its keypad is hidden at first.
  await writeFile(
    join(folder, `${title}.ini`),
    `[General]\nConfigVersion=1200\n[${title}]\nLayout\\KeypadVisible=true\n`,
  );
  const app = await openApp(desktop, [id], title, BOUNDS);
  const stir = async (turn: number): Promise<string[]> => [await retype(desktop, title, turn), "Session", "7"];
  return { ...app, id, colour: "#efefef", stir };
};

export const openBaobab: OpenApp = async (desktop) => {
  const [id, title] = ["baobab", "Devices & Locations"];
  const app = await openApp(desktop, [id], title, BOUNDS);
  const stir = async (turn: number): Promise<string[]> => {
    await desktop.x11.run("wmctrl", "-r", title, "-b", "remove,maximized_vert,maximized_horz");
    // It has no field to type into.
    await until(`${title} to take a new width`, async () => {
      const width = BOUNDS.width + 20 * (turn % 7);
      await desktop.x11.run("wmctrl", "-r", title, "-e", `0,-1,-1,${width},${BOUNDS.height}`);
      return Math.abs((await desktop.x11.bounds(title)).width - width) < 20;
    });
    return ["This Computer", "Close"];
  };
  return { ...app, id, colour: "#ffffff", stir };
};

/** A calculator's key. What the app then copies is the witness. */
export function clickingDigit(open: OpenApp, ...selectingKeys: string[]): OpenScene {
  const name = "7";
  return sceneOf(open, async (app, turn, desktop) => {
    const [number] = await app.stir(turn);
    if (selectingKeys.length > 0) await desktop.x11.run("xdotool", "key", "End");
    const entered = async (): Promise<boolean> => (await copied(desktop, ...selectingKeys)) === number + name;
    return {
      routes: await routesTo(desktop, { app: app.id, title: app.title, name }),
      fault: async () => ((await comesTrue(entered)) ? undefined : "did not enter the digit"),
    };
  });
}

export const clickingMaximize: OpenScene = sceneOf(openBaobab, async ({ id, title, stir }, turn, desktop) => {
  await stir(turn);
  const maximized = async (): Promise<boolean> =>
    (await desktop.x11.run("xprop", "-id", await desktop.x11.window(title), "_NET_WM_STATE")).includes("MAXIMIZED");
  return {
    routes: await routesTo(desktop, { app: id, title, name: "Maximize" }),
    fault: async () => ((await comesTrue(maximized)) ? undefined : "did not maximize the window"),
  };
});
