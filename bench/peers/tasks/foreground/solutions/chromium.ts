import { centre } from "../../../../../src/geometry";
import type { chromium as tasks } from "../../../../tasks/goals/chromium";
import { readOff } from "../../../../tasks/stand-in";
import type { CuaSolutions } from "../agent";
import { key, SAVE, type, waitFor } from "../steps";

const app = "Chromium";

export const chromium: CuaSolutions<Exclude<keyof typeof tasks, "chromium-far-link" | "chromium-drag-and-drop">> = {
  commonNames: ["Open File"],
  byTask: {
    "chromium-form-upload": async (agent) => {
      const window = await agent.front(app);
      await agent.read(window);
      await agent.run([type("\tTrain to Zürich\t84.50\tTravel\t ")]);
      await agent.front(await agent.awaitWindow("Open File"));
      // Chromium makes Cancel its file dialog's default button.
      await agent.run([
        key("ctrl+l"),
        type(agent.paths[0] ?? ""),
        key("alt+o"),
        waitFor({ window: "Expense claim", text: "receipt.txt" }),
      ]);
      await agent.run([type("\t \t\n")]);
    },
    "chromium-wizard": async (agent) => {
      const window = await agent.front(app);
      await agent.read(window);
      await agent.run([key("tab"), key("right"), type("\t12\t\n")]);
      await agent.read(window, { since: "latest" });
      await agent.run([type("\tSecond floor\t \t\n")]);
    },
    "chromium-canvas": async (agent) => {
      const window = await agent.front(app);
      const shot = await agent.picture(window);
      const dots = await Promise.all(["#ff0000", "#00c000", "#0000ff"].map((colour) => agent.spot(shot, colour)));
      await agent.stroke(window, dots.map(centre));
      await agent.run([type("\t\n")]);
    },
    "chromium-to-mousepad": async (agent) => {
      const code = readOff(await agent.read(await agent.find(app), { query: "tracking" }), /(PK-\d+)/);
      await agent.front("Mousepad");
      await agent.run([type(code), SAVE]);
    },
  },
};
