import type { TestDesktop } from "../../test/support/desktop";
import { cuaObserve, cuaWindow } from "../peers/cua-routes";
import { calling, type OpenScene, sceneOf, type Trial } from "../trial";
import type { App, OpenApp } from "./apps";

/** One observation, which has to hold each of `texts` whole. `noun` names them in a remark. */
export async function observation(
  desktop: TestDesktop,
  { id, title }: Pick<App, "id" | "title">,
  texts: string[],
  noun: string,
): Promise<Trial> {
  if (texts.length === 0) throw new Error(`The witness of ${title} reports no ${noun}.`);
  return {
    routes: {
      Deskhand: calling("computer_observe", { app: id }),
      "cua-driver": cuaObserve(await cuaWindow(desktop, title)),
    },
    fault({ text }) {
      const shown = texts.filter((each) => text.includes(`"${each}"`)).length;
      return shown < texts.length ? `showed ${shown} of ${texts.length} ${noun}` : undefined;
    },
  };
}

export function observing(open: OpenApp): OpenScene {
  return sceneOf(open, async (app, turn, desktop) => observation(desktop, app, await app.stir(turn), "known texts"));
}
