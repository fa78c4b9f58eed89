import type { Step } from "../../../src/service/actions/step";
import { refOf } from "../../../test/support/results";
import type { Solutions } from "../agent";
import type { featherpad as tasks } from "../goals/featherpad";
import { readOff } from "../stand-in";
import { click, key, menu, SAVE, set, type } from "./common-steps";

const APP = "FeatherPad";

const chooseFile = (path = ""): Step => type(path, { name: "File name", clear: true, submit: true });

export const featherpad: Solutions<keyof typeof tasks> = {
  commonNames: ["File name"],
  byTask: {
    "featherpad-save-as": (agent) =>
      agent.act(APP, type("Grüße aus 東京"), key("ctrl+shift+s"), chooseFile(agent.paths[0])),
    "featherpad-open": async (agent) => {
      const opened = await agent.act(APP, key("ctrl+o"), chooseFile(agent.paths[0]));
      const [ref, text] = [refOf(opened, "port="), readOff(opened, /port=(\d+)/)];
      await agent.act(APP, { action: "select_text", ref, text }, type("9090"), SAVE);
    },
    "featherpad-replace": async (agent) => {
      const pane = await agent.act(APP, key("ctrl+r"));
      await agent.act(
        APP,
        type("staging", { ref: refOf(pane, 'textbox "Find"') }),
        type("live", { name: "Replace with" }),
        click("Replace all (F10)"),
        SAVE,
      );
    },
    "featherpad-preference": async (agent) => {
      await agent.act(APP, menu("Options", "Preferences"));
      await agent.act(
        APP,
        set("Tab position", "South"),
        set("Show cursor position on status bar", "true"),
        click("Close", "button"),
      );
    },
  },
};
