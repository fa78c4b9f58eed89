import type { Solutions } from "../agent";
import type { calc as tasks } from "../goals/calc";
import { readOff } from "../stand-in";
import { click, menu, SAVE, set } from "./common-steps";

const APP = "LibreOffice Calc";

export const calc: Solutions<keyof typeof tasks> = {
  commonNames: [],
  byTask: {
    "calc-formula": async (agent) => {
      const last = Number(readOff(await agent.observe({ app: APP }), /.*\bB(\d+)="\d+"/s));
      await agent.act(APP, set(`A${last + 1}`, "Total"), set(`B${last + 1}`, `=SUM(B2:B${last})`), SAVE);
    },
    "calc-far-cell": (agent) => agent.act(APP, set("X900", "1250"), SAVE),
    "calc-sort": async (agent) => {
      const column = readOff(await agent.observe({ app: APP, query: "Price" }), /([A-Z]+)1 = "Price"/);
      await agent.act(APP, click(`${column}2`), menu("Data", "Sort Ascending"), SAVE);
    },
    "calc-from-mousepad": async (agent) => {
      const price = readOff(await agent.observe({ app: "Mousepad", role: "textbox" }), /chair costs (\d+)/);
      const row = readOff(await agent.observe({ app: APP, query: "Chair" }), /A(\d+) = "Chair"/);
      await agent.act(APP, set(`B${row}`, price), SAVE);
    },
  },
};
