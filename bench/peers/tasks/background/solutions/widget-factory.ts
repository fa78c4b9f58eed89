import type { widgetFactory as tasks } from "../../../../tasks/goals/widget-factory";
import type { ScriptedSolutions } from "../agent";
import { inApp, look, seen, set, TEXTS } from "../statements";
import { saveText } from "./mousepad";

const FACTORY = inApp("widget");

export const widgetFactory: ScriptedSolutions<keyof typeof tasks> = {
  commonNames: [],
  byTask: {
    "widgets-spin-button": async (agent) => {
      // It has no way to step a spin button, and is credited with setting each value in turn.
      const steps = ["275", "276", "277"].map((value) => set(seen("spin button"), value));
      await agent.script(FACTORY, look({ role: "spin button" }), ...steps);
      await agent.writeClipboard("277");
    },
    "widgets-combo-box": async (agent) => {
      await agent.script(FACTORY, set({ role: "combo box", nth: 0 }, "Mickey Mouse"));
      await agent.writeClipboard("Mickey Mouse");
    },
    "widgets-to-mousepad": async (agent) => {
      const cells = await agent.script(FACTORY, look({ role: "table cell" }), TEXTS);
      // Nick is the last of four columns, so the third row's is the twelfth cell.
      await agent.script(...saveText(cells[11] ?? ""));
    },
  },
};
