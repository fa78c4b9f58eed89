import { centre } from "../../../../../src/geometry";
import type { tk as tasks } from "../../../../tasks/goals/tk";
import type { CuaSolutions } from "../agent";
import { clickAt, drag, type } from "../steps";

const [YELLOW, GREEN, BLUE, PINK] = ["#ffff80", "#00c000", "#0000ff", "#ff00ff"];

export const tk: CuaSolutions<keyof typeof tasks> = {
  commonNames: [],
  byTask: {
    "tk-form": async (agent) => {
      const shot = await agent.screenshot();
      const [field, save] = [centre(await agent.spot(shot, YELLOW)), centre(await agent.spot(shot, GREEN))];
      await agent.run([clickAt(field, 3), type("Größe 42"), clickAt(save)]);
    },
    "tk-drag": async (agent) => {
      const shot = await agent.screenshot();
      const [box, bin] = [centre(await agent.spot(shot, BLUE)), centre(await agent.spot(shot, PINK))];
      const save = centre(await agent.spot(shot, GREEN));
      await agent.run([drag(box, bin, { duration_ms: 0, steps: 2 }), clickAt(save)]);
    },
  },
};
