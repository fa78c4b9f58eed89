import type { chromium as tasks } from "../../../../tasks/goals/chromium";
import { pick, type ScriptedSolutions } from "../agent";
import { click, inApp, look, lookEverywhere, seen, TEXTS } from "../statements";
import { saveText } from "./mousepad";

const CHROMIUM = inApp("Chromium");

export const chromium: ScriptedSolutions<Extract<keyof typeof tasks, "chromium-far-link" | "chromium-to-mousepad">> = {
  commonNames: [],
  byTask: {
    "chromium-far-link": (agent) =>
      agent.script(CHROMIUM, lookEverywhere("Report 1873"), click(seen("link", "Report 1873"))),
    "chromium-to-mousepad": async (agent) => {
      const page = await agent.script(CHROMIUM, look({ name: "tracking" }), TEXTS);
      await agent.script(...saveText(pick(page, /(PK-\d+)/)));
    },
  },
};
