import type { calc as tasks } from "../../../../tasks/goals/calc";
import { readOff } from "../../../../tasks/stand-in";
import type { CuaAgent, CuaSolutions } from "../agent";
import { key, SAVE, type Step, type } from "../steps";

const APP = "LibreOffice";
/** Calc can lose keys that follow a move of its focus at once. */
const PACED = { delay_ms: 50 };

/** By way of the Name Box. */
const goTo = (cell: string): Step[] => [key("ctrl+shift+t"), type(`${cell}\n`)];

/** Its trees leave out the cells. A solution is credited with reading their addresses off this screenshot. */
async function lookAtSheet(agent: CuaAgent): Promise<void> {
  await agent.picture(await agent.front(APP));
}

export const calc: CuaSolutions<keyof typeof tasks> = {
  commonNames: [],
  byTask: {
    "calc-formula": async (agent) => {
      await lookAtSheet(agent);
      await agent.run([...goTo("A5"), type("Total\t=SUM(B2:B4)\n"), SAVE], PACED);
    },
    "calc-far-cell": async (agent) => {
      await agent.front(APP);
      await agent.run([...goTo("X900"), type("1250\n"), SAVE], PACED);
    },
    "calc-sort": async (agent) => {
      await lookAtSheet(agent);
      await agent.run([...goTo("B2"), key("alt+d"), key("a"), SAVE], PACED);
    },
    "calc-from-mousepad": async (agent) => {
      const price = readOff(await agent.read(await agent.find("Mousepad"), { query: "chair" }), /chair costs (\d+)/);
      await lookAtSheet(agent);
      await agent.run([...goTo("B3"), type(`${price}\n`), SAVE], PACED);
    },
  },
};
