import type { mousepad as tasks } from "../../../../tasks/goals/mousepad";
import { pick, type ScriptedSolutions, tokenOf } from "../agent";
import { click, inApp, launch, list, look, type Statement, set } from "../statements";

export const MOUSEPAD = inApp("Mousepad");
/** Its tree has the toolbar even while that is hidden. Save has no token until the text has changed. */
const SAVE = click({ role: "button", name: "Save" });

export const saveText = (text: string | Statement): Statement[] => [
  MOUSEPAD,
  set({ role: "text", nth: 0 }, text),
  SAVE,
];

export const mousepad: ScriptedSolutions<Exclude<keyof typeof tasks, "mousepad-save-as" | "mousepad-open">> = {
  commonNames: ["Save", "Close Tab", "Edit"],
  byTask: {
    "mousepad-replace": async (agent) => {
      const dialog = await agent.script(
        MOUSEPAD,
        click({ role: "button", name: "Find and Replace" }),
        look({}),
        list(/ text $|Replace( all.*)?$/),
      );
      await agent.script(
        MOUSEPAD,
        set(tokenOf(dialog, " text "), "colour"),
        set(tokenOf(dialog, " text ", 1), "color"),
        click(tokenOf(dialog, "Replace all in")),
        click({ role: "button", name: "Replace All" }),
        SAVE,
      );
    },
    "mousepad-preference": async (agent) => {
      const dialog = await agent.script(
        MOUSEPAD,
        click({ role: "menu", name: "Edit" }),
        click({ name: "Preferences" }),
        look({}),
        list(/line numbers|spin/),
      );
      await agent.script(MOUSEPAD, click(tokenOf(dialog, "line numbers")), set(tokenOf(dialog, "spin button 8"), "3"));
    },
    "mousepad-close-unsaved": (agent) => agent.script(MOUSEPAD, SAVE, click({ role: "button", name: "Close Tab" })),
    "mousepad-launch": async (agent) => {
      const opened = await agent.script(
        launch("mousepad", agent.paths),
        MOUSEPAD,
        look({ role: "text" }),
        list(/rent/),
      );
      const ticked = pick(opened, / text (.*)/s).replace(/\[ \](?=.*rent)/, "[x]");
      await agent.script(MOUSEPAD, set(tokenOf(opened, "rent"), ticked), SAVE);
    },
  },
};
