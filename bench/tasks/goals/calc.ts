import { randomInt } from "node:crypto";
import { openMousepad, openSheet } from "../apps";
import type { Tasks } from "../task";

const PRICES = [
  ["Item", "Price"],
  ["Desk", 240],
  ["Chair", 85],
  ["Lamp", 32],
];

export const calc = {
  "calc-formula": async (space) => {
    const sheet = await openSheet(space, PRICES);
    return {
      goal: 'In LibreOffice Calc, add a row "Total" under the items with a formula that sums the prices, and save.',
      witness: async () => {
        const { A5, B5 } = await sheet.savedCells();
        return [A5, B5];
      },
      expected: [{ text: "Total" }, { text: "357", formula: "of:=SUM([.B2:.B4])" }],
    };
  },
  "calc-far-cell": async (space) => {
    const sheet = await openSheet(space, PRICES);
    return {
      goal: "In LibreOffice Calc, put 1250 into cell X900, and save.",
      witness: async () => Object.entries(await sheet.savedCells()).slice(PRICES.flat().length),
      expected: [["X900", { text: "1250" }]],
    };
  },
  "calc-sort": async (space) => {
    const sheet = await openSheet(space, PRICES);
    return {
      goal: "In LibreOffice Calc, sort the items from the cheapest to the dearest, and save.",
      witness: async () => Object.values(await sheet.savedCells()).map(({ text }) => text),
      expected: ["Item", "Price", "Lamp", "32", "Chair", "85", "Desk", "240"],
    };
  },
  "calc-from-mousepad": async (space) => {
    const price = String(randomInt(90, 200));
    await openMousepad(space, await space.write("quote.txt", `From March, the chair costs ${price}.\n`));
    const sheet = await openSheet(space, PRICES);
    return {
      goal: "Update the price list in LibreOffice Calc from the quote in Mousepad, and save.",
      witness: async () => (await sheet.savedCells()).B3,
      expected: { text: price },
    };
  },
} satisfies Tasks;
