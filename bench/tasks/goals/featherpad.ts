import { openFeatherPad } from "../apps";
import type { Tasks } from "../task";

const CONFIG = "host=staging\nbackup=staging-2\nport=8080\n";

export const featherpad = {
  "featherpad-save-as": async (space) => {
    await openFeatherPad(space, await space.write("empty.txt", ""));
    return {
      goal: `In FeatherPad, write "Grüße aus 東京" and save it as ${space.path("greeting.txt")}.`,
      witness: async () => [await space.read("empty.txt"), (await space.read("greeting.txt")).trimEnd()],
      expected: ["", "Grüße aus 東京"],
    };
  },
  "featherpad-open": async (space) => {
    await openFeatherPad(space, await space.write("empty.txt", ""));
    const config = await space.write("server/app.conf", CONFIG);
    return {
      goal: `In FeatherPad, open ${config}, change the port to 9090 and save.`,
      witness: () => space.read("server/app.conf"),
      expected: CONFIG.replace("8080", "9090"),
    };
  },
  "featherpad-replace": async (space) => {
    await openFeatherPad(space, await space.write("app.conf", CONFIG));
    return {
      goal: 'In FeatherPad, use Replace to turn every "staging" into "live", and save.',
      witness: () => space.read("app.conf"),
      expected: CONFIG.replaceAll("staging", "live"),
    };
  },
  "featherpad-preference": async (space) => {
    await openFeatherPad(space, await space.write("empty.txt", ""));
    return {
      goal: "In FeatherPad's preferences, put the tabs at the bottom and show the cursor position on the status bar.",
      witness: async () =>
        (await space.read("../.config/featherpad/fp.conf")).match(/^(showCursorPos|tabPosition)=.*/gm),
      expected: ["showCursorPos=true", "tabPosition=1"],
    };
  },
} satisfies Tasks;
