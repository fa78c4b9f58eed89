import type { featherpad as tasks } from "../../../../tasks/goals/featherpad";
import { pick, type ScriptedSolutions, tokenOf } from "../agent";
import { click, inApp, key, keyOn, list, look, type Statement, seen, set } from "../statements";

const FEATHERPAD = inApp("FeatherPad");
const SAVE = click({ role: "button", name: "Save" });

const menu = (...path: string[]): Statement[] => path.map((name) => click({ role: "menuitem", name }));

/** Qt ignores shortcuts unless it takes its window for the active one, so these click where they can. */
export const featherpad: ScriptedSolutions<keyof typeof tasks> = {
  commonNames: ["File name", "File", "Save As", "Options"],
  byTask: {
    "featherpad-save-as": (agent) =>
      agent.script(
        FEATHERPAD,
        set({ role: "text", nth: 0 }, "Grüße aus 東京"),
        ...menu("File", "Save As"),
        set({ role: "textfield", name: "File name" }, agent.paths[0] ?? ""),
        SAVE,
      ),
    "featherpad-open": async (agent) => {
      const [path = ""] = agent.paths;
      const opened = await agent.script(
        FEATHERPAD,
        click({ role: "button", name: "Open" }),
        look({ name: "File name" }),
        // Unless the field has the focus, the dialog opens the file that is selected in its list.
        keyOn(seen("text"), "end"),
        set(seen("text"), path),
        key("return"),
        look({ role: "text" }),
        list(/port/),
      );
      const changed = pick(opened, / text (.*)/s).replace(/port=\d+/, "port=9090");
      await agent.script(FEATHERPAD, set(tokenOf(opened, "port"), changed), SAVE);
    },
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
    "featherpad-preference": async (agent) => {
      const dialog = await agent.script(
        FEATHERPAD,
        ...menu("Options", "Preferences"),
        look({}),
        list(/cursor position|combo/),
      );
      // It can neither set, click nor focus the combo box, which comes next after the check box.
      const ticking = keyOn(tokenOf(dialog, "cursor position"), "space");
      await agent.script(FEATHERPAD, ticking, key("tab"), key("down"), key("escape"));
    },
  },
};
