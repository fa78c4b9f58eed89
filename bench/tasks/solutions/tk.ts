import { centre } from "../../../src/geometry";
import type { Solutions } from "../agent";
import type { tk as tasks } from "../goals/tk";
import { type } from "./common-steps";

const APP = "Labeller";
const [YELLOW, GREEN, BLUE, PINK] = ["#ffff80", "#00c000", "#0000ff", "#ff00ff"];

export const tk: Solutions<keyof typeof tasks> = {
  commonNames: [],
  byTask: {
    "tk-form": async (agent) => {
      const shot = await agent.screenshot(APP);
      const [field, save] = [centre(await agent.spot(shot, YELLOW)), centre(await agent.spot(shot, GREEN))];
      await agent.act(APP, { action: "click", ...field, count: 3 }, type("Größe 42"), { action: "click", ...save });
    },
    "tk-drag": async (agent) => {
      const shot = await agent.screenshot(APP);
      const [box, bin] = [centre(await agent.spot(shot, BLUE)), centre(await agent.spot(shot, PINK))];
      const save = centre(await agent.spot(shot, GREEN));
      await agent.act(APP, { action: "drag", ...box, to: bin }, { action: "click", ...save });
    },
  },
};
