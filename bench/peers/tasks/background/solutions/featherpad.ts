import { basename } from "node:path";
import type { featherpad as tasks } from "../../../../tasks/goals/featherpad";
import { pick, type ScriptedSolutions, tokenOf } from "../agent";
import { awaitWindow, inApp, key, keyOn, list, look, type Statement, set } from "../statements";

const FEATHERPAD = inApp("FeatherPad");
const SAVE = key("ctrl+s");

const chooseFile = (path: string): Statement[] => [set({ role: "textfield", name: "File name" }, path), key("return")];

/** Qt takes the keys that cua-driver sends to a window in the background. */
export const featherpad: ScriptedSolutions<keyof typeof tasks> = {
  commonNames: ["File name"],
  byTask: {
    "featherpad-save-as": (agent) =>
      agent.script(
        FEATHERPAD,
        set({ role: "text", nth: 0 }, "Grüße aus 東京"),
        key("ctrl+shift+s"),
        ...chooseFile(agent.paths[0] ?? ""),
      ),
    "featherpad-open": async (agent) => {
      const [path = ""] = agent.paths;
      const opened = await agent.script(
        FEATHERPAD,
        key("ctrl+o"),
        ...chooseFile(path),
        awaitWindow(basename(path)),
        look({ role: "text" }),
        list(/port/),
      );
      const changed = pick(opened, / text (.*)/s).replace(/port=\d+/, "port=9090");
      await agent.script(FEATHERPAD, set(tokenOf(opened, "port"), changed), SAVE);
    },
    "featherpad-replace": async (agent) => {
      const pane = await agent.script(FEATHERPAD, key("ctrl+r"), look({ role: "text" }), list(/replac/i));
      await agent.script(
        FEATHERPAD,
        set(tokenOf(pane, "To be replaced"), "staging"),
        set(tokenOf(pane, "Replacing text"), "live"),
        // FeatherPad's shortcut for Replace all, which is quicker than a click.
        key("f10"),
        SAVE,
      );
    },
    "featherpad-preference": async (agent) => {
      const dialog = await agent.script(
        FEATHERPAD,
        key("ctrl+shift+p"),
        awaitWindow("Preferences"),
        look({}),
        list(/cursor position|combo/),
      );
      // It can neither set, click nor focus the combo box, which comes next after the check box.
      const ticking = keyOn(tokenOf(dialog, "cursor position"), "space");
      await agent.script(FEATHERPAD, ticking, key("tab"), key("down"), key("escape"));
    },
  },
};
