import type { calculator as tasks } from "../../../../tasks/goals/calculator";
import { pick, type ScriptedSolutions } from "../agent";
import { click, inApp, look, seen, set, TEXTS, valueSeen } from "../statements";
import { MOUSEPAD, saveText } from "./mousepad";

const CALCULATOR = inApp("Calculator");
const DISPLAY = look({ role: "text box" });

export const calculator: ScriptedSolutions<keyof typeof tasks> = {
  commonNames: ["=", "Basic", "Close", "Save"],
  byTask: {
    "calculator-buttons": async (agent) => {
      const presses = [..."(17+25)×3="].map((name) => click(seen("button", name)));
      const display = await agent.script(CALCULATOR, look({ role: "button" }), ...presses, DISPLAY, TEXTS);
      await agent.writeClipboard(pick(display, /^(\d+)$/));
    },
    "calculator-mode": (agent) =>
      agent.script(
        CALCULATOR,
        click({ role: "button", name: "Basic" }),
        look({}),
        click(seen("menu item radio", "Programming")),
        click(seen("button", "Close")),
      ),
    "calculator-to-mousepad": async (agent) => {
      const invoice = await agent.script(MOUSEPAD, look({ role: "text" }), TEXTS);
      const product = `${pick(invoice, /Price: (\d+)/)}*${pick(invoice, /Quantity: (\d+)/)}`;
      await agent.script(
        CALCULATOR,
        look({}),
        set(seen("text box"), product),
        click(seen("button", "=")),
        DISPLAY,
        ...saveText(valueSeen(pick(invoice, /(.*Total:)/s).concat(" "))),
      );
    },
  },
};
