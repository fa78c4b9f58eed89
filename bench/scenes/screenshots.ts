import { fitted } from "../../src/backends/frames/encode";
import type { TestDesktop } from "../../test/support/desktop";
import { Picture } from "../../test/support/picture";
import { cuaWindow, cuaWindowShot } from "../peers/cua-routes";
import { type Contender, calling, type OpenScene, sceneOf } from "../trial";
import { type OpenApp, openMousepad, openWidgetFactory } from "./apps";
import { openForm } from "./form";

/** In the picture's pixels. Scaling and JPEG blur an edge. */
const EDGE_PX = 8;
/** A window that draws its own border is larger to `xwininfo`. */
const BORDER_PX = 12;

export function windowShot(open: OpenApp): OpenScene {
  const earlier = new Map<Contender, string | undefined>();
  return sceneOf(open, async (app, turn, desktop) => {
    await app.stir(turn);
    return {
      routes: {
        Deskhand: calling("computer_screenshot", { app: app.id }),
        "cua-driver": cuaWindowShot(await cuaWindow(desktop, app.title)),
      },
      async fault(result, contender) {
        const [picture, data] = [await Picture.of(result), result.images[0]?.data];
        const [got, wanted] = [fitted(picture), fitted(await desktop.x11.bounds(app.title))];
        if (earlier.get(contender) === data) return "gave its earlier picture again";
        earlier.set(contender, data);
        if (Math.abs(got.width - wanted.width) > BORDER_PX || Math.abs(got.height - wanted.height) > BORDER_PX)
          return `gave a picture of ${picture.width}x${picture.height}`;
        return picture.find(app.colour) ? undefined : "gave a picture without the app's colour";
      },
    };
  });
}

/** Three apps, of which the form moves in each turn. Its swatch has to be where the window now is. */
export const screenShot: OpenScene = async (desktop: TestDesktop) => {
  const { x11 } = desktop;
  const others = [await openWidgetFactory(desktop), await openMousepad(desktop)];
  const form = await openForm(desktop);
  const screenWidth = Number.parseInt(await x11.run("xdotool", "getdisplaygeometry"), 10);
  return {
    async trial(turn) {
      const place = { ...(await x11.bounds(form.title)), x: 1400, y: 40 + ((turn * 70) % 450) };
      await x11.place(form.title, place);
      const { swatch } = await form.state();
      return {
        routes: {
          Deskhand: calling("computer_screenshot", { display: 1 }),
          // Asking it for a picture as small as ours is no faster.
          "cua-driver": calling("get_desktop_state"),
          "computer-use-mcp": calling("computer", { action: "get_screenshot" }),
        },
        async fault(result) {
          const picture = await Picture.of(result);
          const [found, scale] = [picture.find(form.colour), picture.width / screenWidth];
          if (!found) return "gave a picture without the form's colour";
          const inPlace = (axis: "x" | "y"): boolean =>
            Math.abs(found[axis] - (place[axis] + swatch[axis]) * scale) <= EDGE_PX;
          return inPlace("x") && inPlace("y") ? undefined : "did not show the window where it was";
        },
      };
    },
    async [Symbol.asyncDispose]() {
      for (const app of [form, ...others]) await app[Symbol.asyncDispose]();
    },
  };
};
