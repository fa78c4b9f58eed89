import type { calculator as tasks } from "../../../../tasks/goals/calculator";
import { readOff } from "../../../../tasks/stand-in";
import { type CuaSolutions, rowOf } from "../agent";
import { click, key, SAVE, type } from "../steps";

const APP = "Calculator";

export const calculator: CuaSolutions<keyof typeof tasks> = {
  commonNames: [],
  byTask: {
    "calculator-buttons": async (agent) => {
      const keypad = await agent.read(await agent.front(APP), { query: "button" });
      await agent.run([..."(17+25)×3="].map((name) => click(rowOf(keypad, `button "${name} `))));
      await agent.run([key("ctrl+a"), key("ctrl+c")]);
    },
    "calculator-mode": async (agent) => {
      await agent.front(APP);
      await agent.run([key("ctrl+alt+p"), key("ctrl+q")]);
    },
    "calculator-to-mousepad": async (agent) => {
      const editor = await agent.find("Mousepad");
      const invoice = await agent.read(editor, { query: ":" });
      const product = `${readOff(invoice, /Price: (\d+)/)}*${readOff(invoice, /Quantity: (\d+)/)}`;
      const calculator = await agent.front(APP);
      await agent.run([type(`${product}\n`)]);
      const total = readOff(await agent.read(calculator, { query: "text box" }), /text box .*value="(\d+)"/);
      await agent.front(editor);
      await agent.run([key("ctrl+end"), type(total), SAVE]);
    },
  },
};
