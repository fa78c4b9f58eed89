import { basename } from "node:path";
import type { mousepad as tasks } from "../../../../tasks/goals/mousepad";
import { readOff } from "../../../../tasks/stand-in";
import { type CuaSolutions, rowOf } from "../agent";
import { click, key, SAVE, set, type, waitFor } from "../steps";

const app = "Mousepad";

export const mousepad: CuaSolutions<keyof typeof tasks> = {
  commonNames: ["Name", "Save As", "Cancel", "Edit"],
  byTask: {
    "mousepad-save-as": async (agent) => {
      await agent.front(app);
      const dialog = waitFor({ window: "Save As", name: "Cancel" });
      await agent.run([key("ctrl+end"), type("Café at 9 ☕"), key("ctrl+shift+s"), dialog]);
      await agent.run([key("ctrl+a"), type(basename(agent.paths[0] ?? "")), key("return")]);
    },
    "mousepad-open": async (agent) => {
      const [path = ""] = agent.paths;
      await agent.front(app);
      await agent.run([key("ctrl+o"), waitFor({ app, name: "Cancel" })]);
      await agent.run([key("ctrl+l"), type(`${path}\n`), waitFor({ window: basename(path), role: "text" })]);
      await agent.run([key("ctrl+end"), type("eggs"), SAVE]);
    },
    "mousepad-replace": async (agent) => {
      const editor = await agent.front(app);
      const dialog = await agent.run([key("ctrl+r"), waitFor({ window: "Replace", role: "button" })], {
        observe: { since: null },
      });
      await agent.run([
        set(rowOf(dialog, "1st of 2 texts"), "colour"),
        set(rowOf(dialog, "2nd of 2 texts"), "color"),
        click(rowOf(dialog, "Replace all in")),
        click({ window: "Replace", role: "button", name: "Replace" }),
      ]);
      await agent.front(editor);
      await agent.run([SAVE]);
    },
    "mousepad-preference": async (agent) => {
      const dialog = await agent.run(
        [
          click({ app, role: "menu", name: "Edit" }),
          click({ name: "Preferences" }),
          click({ window: "Preferences", role: "checkbox", name: "line numbers" }),
        ],
        { observe: { query: "spin" } },
      );
      await agent.run([set(rowOf(dialog, "2nd of 4 spin buttons"), "3")]);
    },
    "mousepad-close-unsaved": async (agent) => {
      await agent.front(app);
      await agent.run([SAVE, key("ctrl+q")]);
    },
    "mousepad-launch": async (agent) => {
      await agent.launch("mousepad", agent.paths);
      const list = await agent.run([waitFor({ app, role: "text" })], { observe: { query: "[ ]" } });
      const text = readOff(list, /text "(.*?)" value=/s);
      await agent.front(app);
      await agent.run([set(rowOf(list, 'text "'), text.replace(/\[ \](?=.*rent)/, "[x]"))]);
      await agent.run([SAVE]);
    },
  },
};
