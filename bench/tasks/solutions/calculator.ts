import type { Solutions } from "../agent";
import type { calculator as tasks } from "../goals/calculator";
import { readOff } from "../stand-in";
import { click, key, SAVE, type } from "./common-steps";

const APP = "Calculator";

export const calculator: Solutions<keyof typeof tasks> = {
  commonNames: ["="],
  byTask: {
    "calculator-buttons": (agent) =>
      agent.act(APP, ...[..."(17+25)×3="].map((name) => click(name, "button")), key("ctrl+a ctrl+c")),
    "calculator-mode": async (agent) => {
      await agent.act(APP, key("ctrl+alt+p"));
      await agent.window("quit", APP);
    },
    "calculator-to-mousepad": async (agent) => {
      const invoice = await agent.observe({ app: "Mousepad", role: "textbox" });
      const product = `${readOff(invoice, /Price: (\d+)/)}*${readOff(invoice, /Quantity: (\d+)/)}`;
      const total = readOff(await agent.act(APP, type(product, { submit: true })), /textbox = "(\d+)"/);
      await agent.act("Mousepad", key("ctrl+End"), type(total), SAVE);
    },
  },
};
