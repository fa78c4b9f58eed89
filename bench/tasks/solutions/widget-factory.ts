import { refOf } from "../../../test/support/results";
import type { Solutions } from "../agent";
import type { widgetFactory as tasks } from "../goals/widget-factory";
import { readOff } from "../stand-in";
import { key, SAVE, type } from "./common-steps";

const APP = "Widget Factory";

export const widgetFactory: Solutions<keyof typeof tasks> = {
  commonNames: [],
  byTask: {
    "widgets-spin-button": async (agent) => {
      const ref = refOf(await agent.observe({ app: APP, role: "spinbutton" }), "spinbutton");
      await agent.act(
        APP,
        { action: "set_value", ref, value: "275" },
        { action: "key", ref, key: "Up", repeat: 2 },
        key("ctrl+a ctrl+c"),
      );
    },
    "widgets-combo-box": async (agent) => {
      const ref = refOf(await agent.observe({ app: APP, role: "combobox" }), "combobox");
      await agent.act(
        APP,
        { action: "set_value", ref, value: "Mickey Mouse" },
        { action: "select_text", ref },
        key("ctrl+c"),
      );
    },
    "widgets-to-mousepad": async (agent) => {
      const nick = readOff(await agent.observe({ app: APP, role: "cell" }), /D3 "(.*?)"/);
      await agent.act("Mousepad", type(nick), SAVE);
    },
  },
};
