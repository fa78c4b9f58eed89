import { refOf } from "../../../test/support/results";
import type { Solutions } from "../agent";
import type { calculator as tasks } from "../goals/calculator";
import { readOff } from "../stand-in";
import { click, key, SAVE, type } from "./common-steps";

const APP = "Calculator";

export const calculator: Solutions<keyof typeof tasks> = {
  commonNames: [],
  byTask: {
    "calculator-buttons": async (agent) => {
      await agent.observe({ app: APP });
      await agent.act(APP, ...[..."(17+25)×3="].map((name) => click(name, "button")), key("ctrl+a ctrl+c"));
    },
    "calculator-mode": async (agent) => {
      const ref = refOf(await agent.observe({ app: APP }), '"Basic"');
      await agent.act(APP, { action: "click", ref }, click("Programming"));
      await agent.window("quit", APP);
    },
    "calculator-to-mousepad": async (agent) => {
      const invoice = await agent.observe({ app: "Mousepad" });
      const product = `${readOff(invoice, /Price: (\d+)/)}*${readOff(invoice, /Quantity: (\d+)/)}`;
      const total = readOff(await agent.act(APP, type(product, { submit: true })), /textbox = "(\d+)"/);
      await agent.act("Mousepad", key("ctrl+End"), type(total), SAVE);
    },
  },
};
