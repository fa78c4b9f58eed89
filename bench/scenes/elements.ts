import type { TestDesktop } from "../../test/support/desktop";
import { refOf, succeeded } from "../../test/support/results";
import { cuaOnElement, cuaWindow } from "../peers/cua-routes";
import type { Trial } from "../trial";

export interface Element {
  /** Deskhand's id for its app. */
  app: string;
  /** Its window's. */
  title: string;
  name: string;
}

/** Clicks an element, or types `text` into it. Each contender has read the window before its clock starts. */
export async function routesTo(
  desktop: TestDesktop,
  { app, title, name }: Element,
  text?: string,
): Promise<Trial["routes"]> {
  const window = await cuaWindow(desktop, title);
  return {
    async Deskhand(client) {
      const ref = refOf(await succeeded(client.call("computer_observe", { app })), `"${name}"`);
      const step = text === undefined ? { action: "click", ref } : { action: "type", ref, text };
      return () => client.call("computer_act", { app, steps: [step] });
    },
    "cua-driver": cuaOnElement(window, name, text === undefined ? "click" : "type_text", { text }),
  };
}
