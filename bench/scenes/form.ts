import type { Point } from "../../src/backends/backend";
import type { TestDesktop } from "../../test/support/desktop";
import type { Form } from "../../test/support/form";
import { succeeded } from "../../test/support/results";
import { until } from "../../test/support/until";
import { calling, comesTrue, type OpenScene, sceneOf, type Trial } from "../trial";
import { routesTo } from "./elements";

/** computer-use-mcp takes points in its screenshot, which it shrinks to this many pixels. */
const PEER_SCALE = Math.sqrt((1.15 * 2 ** 20) / (1920 * 1080));

/** The tests' GTK 3 form, whose log is its witness. No other app has its swatch's colour. */
export async function openForm(desktop: TestDesktop): Promise<Form & AsyncDisposable> {
  const form = await desktop.openForm({ colour: "#ff00c8" });
  return Object.assign(form, { [Symbol.asyncDispose]: () => desktop.closeForm(form) });
}

async function clickedOnce(form: Form, widget: string): Promise<Trial["fault"]> {
  await form.forget();
  const count = async (): Promise<number> => (await form.received()).filter((event) => event.widget === widget).length;
  return async () =>
    (await comesTrue(async () => (await count()) === 1)) ? undefined : `clicked ${await count()} times`;
}

/** The check box changes with each click, so there is always something to read back. */
export const clickingElement: OpenScene = sceneOf(openForm, async (form, _turn, desktop) => ({
  routes: await routesTo(desktop, { ...form, name: "Subscribe" }),
  fault: await clickedOnce(form, "Subscribe"),
}));

/** The peers take the person's pointer for this, and need the window uncovered. It is cua-driver's fastest click. */
export const clickingPoint: OpenScene = sceneOf(openForm, async (form, turn, { x11 }) => {
  const [{ swatch }, window] = [await form.state(), await x11.bounds(form.title)];
  // Far enough from the last point not to make a double click.
  const inWindow: Point = { x: swatch.x + 20 + ((turn * 40) % 400), y: swatch.y + 40 };
  const { x, y }: Point = { x: window.x + inWindow.x, y: window.y + inWindow.y };
  const coordinate = [x, y].map((value) => Math.round(value * PEER_SCALE));
  return {
    routes: {
      async Deskhand(client) {
        await succeeded(client.call("computer_screenshot", { app: form.app }));
        const steps = [{ action: "click", ...inWindow }];
        return () => client.call("computer_act", { app: form.app, steps });
      },
      "cua-driver": calling("click", { scope: "desktop", x, y }),
      "computer-use-mcp": calling("computer", { action: "left_click", coordinate }),
    },
    fault: await clickedOnce(form, "Swatch"),
  };
});

/** Types `length` characters, made of the turn's number and `phrase`, into the form's empty text area. */
export function typing(phrase: string, length: number): OpenScene {
  const name = "Notes";
  const open = async (desktop: TestDesktop): Promise<Form & AsyncDisposable> => {
    const form = await openForm(desktop);
    await desktop.x11.activate(form.title);
    // Three fields lie between the first and the text area.
    await desktop.x11.run("xdotool", "key", "--repeat", "4", "Tab");
    return form;
  };
  return sceneOf(open, async (form, turn, desktop) => {
    const held = async (): Promise<string> => String((await form.state()).values[name]);
    await desktop.x11.run("xdotool", "key", "ctrl+a", "BackSpace");
    await until("the text area to be empty", async () => (await held()) === "");
    const text = `${turn} `.padEnd(length, phrase);
    return {
      routes: {
        ...(await routesTo(desktop, { ...form, name }, text)),
        "computer-use-mcp": calling("computer", { action: "type", text }),
      },
      async fault() {
        if (await comesTrue(async () => (await held()) === text)) return undefined;
        return `typed another text, of ${(await held()).length} characters`;
      },
    };
  });
}
