import type { featherpad as tasks } from "../../../../tasks/goals/featherpad";
import { type ScriptedSolutions, tokenOf } from "../agent";
import { click, inApp, list, look, type Statement, set } from "../statements";

const FEATHERPAD = inApp("FeatherPad");
const SAVE = click({ role: "button", name: "Save" });

const menu = (...path: string[]): Statement[] => path.map((name) => click({ role: "menuitem", name }));

/** Qt ignores shortcuts unless it takes its window for the active one, so these click. */
export const featherpad: ScriptedSolutions<Exclude<keyof typeof tasks, "featherpad-open" | "featherpad-preference">> = {
  commonNames: ["File name", "File", "Save As"],
  byTask: {
    "featherpad-save-as": (agent) =>
      agent.script(
        FEATHERPAD,
        set({ role: "text", nth: 0 }, "Grüße aus 東京"),
        ...menu("File", "Save As"),
        set({ role: "textfield", name: "File name" }, agent.paths[0] ?? ""),
        SAVE,
      ),
    "featherpad-replace": async (agent) => {
      const pane = await agent.script(
        FEATHERPAD,
        click({ role: "button", name: "Replace" }),
        look({}),
        list(/ text .*replac|replace all/i),
      );
      await agent.script(
        FEATHERPAD,
        set(tokenOf(pane, "To be replaced"), "staging"),
        set(tokenOf(pane, "Replacing text"), "live"),
        click(tokenOf(pane, "Replace all")),
        SAVE,
      );
    },
  },
};
