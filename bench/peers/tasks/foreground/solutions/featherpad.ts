import { basename } from "node:path";
import type { featherpad as tasks } from "../../../../tasks/goals/featherpad";
import { readOff } from "../../../../tasks/stand-in";
import { type CuaSolutions, rowOf } from "../agent";
import { click, insert, key, SAVE, set, type, waitFor } from "../steps";

const app = "FeatherPad";
const FILE_NAME = { app, role: "textfield", name: "File name" };

export const featherpad: CuaSolutions<keyof typeof tasks> = {
  commonNames: ["File name"],
  byTask: {
    "featherpad-save-as": async (agent) => {
      await agent.front(app);
      await agent.run([insert({ app }, "Grüße aus 東京")]);
      await agent.run([key("ctrl+shift+s"), set(FILE_NAME, agent.paths[0] ?? "")]);
      await agent.run([key("return")]);
    },
    "featherpad-open": async (agent) => {
      const [path = ""] = agent.paths;
      await agent.front(app);
      await agent.run([key("ctrl+o"), set(FILE_NAME, path)]);
      const opened = await agent.run([key("return"), waitFor({ window: basename(path), role: "text" })], {
        observe: { query: "port" },
      });
      await agent.run([key("ctrl+f"), type(`${readOff(opened, /port=(\d+)/)}\n`), key("escape"), type("9090"), SAVE]);
    },
    "featherpad-replace": async (agent) => {
      const window = await agent.front(app);
      await agent.run([key("ctrl+r")]);
      const pane = await agent.read(window, { query: "replac" });
      await agent.run([
        set(rowOf(pane, "To be replaced"), "staging"),
        set(rowOf(pane, "Replacing text"), "live"),
        click(rowOf(pane, "Replace all")),
      ]);
      await agent.run([SAVE]);
    },
    "featherpad-preference": async (agent) => {
      await agent.front(app);
      const dialog = await agent.run(
        [key("ctrl+shift+p"), click({ window: "Preferences", role: "checkbox", name: "cursor position" })],
        {
          observe: { query: "combo" },
        },
      );
      await agent.run([click({ ...rowOf(dialog, '"North"'), delivery_mode: "foreground" })]);
      await agent.run([type("s\n"), key("escape")]);
    },
  },
};
