import type { widgetFactory as tasks } from "../../../../tasks/goals/widget-factory";
import { readOff } from "../../../../tasks/stand-in";
import type { CuaSolutions } from "../agent";
import { key, press, SAVE, set, type } from "../steps";

const app = "widget";
const COPY_ALL = [key("ctrl+a"), key("ctrl+c")];

export const widgetFactory: CuaSolutions<keyof typeof tasks> = {
  commonNames: [],
  byTask: {
    "widgets-spin-button": async (agent) => {
      await agent.front(app);
      const spinButton = { app, role: "spin button", nth: 0 };
      await agent.run([set(spinButton, "275"), press({ ...spinButton, key: "up" })]);
      await agent.run([key("up"), ...COPY_ALL]);
    },
    "widgets-combo-box": async (agent) => {
      await agent.front(app);
      await agent.run([set({ app, role: "combo box", nth: 0 }, "Mickey Mouse")]);
      await agent.run(COPY_ALL);
    },
    "widgets-to-mousepad": async (agent) => {
      const table = await agent.read(await agent.find(app), { query: "table" });
      // Nick is the last of four columns, so the third row's is the twelfth cell.
      const nick = readOff(table, /(?:table cell .*\n.*?){11}table cell "(.*?)"/);
      await agent.front("Mousepad");
      await agent.run([type(nick), SAVE]);
    },
  },
};
