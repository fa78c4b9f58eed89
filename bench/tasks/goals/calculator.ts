import { randomInt } from "node:crypto";
import { openCalculator, openMousepad } from "../apps";
import type { Tasks } from "../task";

export const calculator = {
  "calculator-buttons": async (space) => {
    await openCalculator(space);
    return {
      goal: "In Calculator, work out (17 + 25) × 3 with its buttons, and copy the result.",
      witness: () => space.clipboard(),
      expected: "126",
    };
  },
  "calculator-mode": async (space) => {
    await openCalculator(space);
    return {
      goal: "Switch Calculator to its Programming mode, and quit it so that it starts that way next time.",
      witness: () => space.output("gsettings", "get", "org.gnome.calculator", "button-mode"),
      expected: "'programming'",
    };
  },
  "calculator-to-mousepad": async (space) => {
    const [price, quantity] = [randomInt(101, 999), randomInt(11, 99)];
    const invoice = `Price: ${price}\nQuantity: ${quantity}\nTotal: `;
    await openMousepad(space, await space.write("invoice.txt", invoice));
    await openCalculator(space);
    return {
      goal: "Multiply the price and the quantity of the invoice in Mousepad with Calculator, fill in the total and save.",
      witness: () => space.read("invoice.txt"),
      expected: invoice + price * quantity,
    };
  },
} satisfies Tasks;
