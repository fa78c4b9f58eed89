import { openMousepad } from "../apps";
import type { Tasks } from "../task";

const MINUTES = "The colour scheme is final.\nEach colour has a name.\nAsk about colour blindness.\n";

export const mousepad = {
  "mousepad-save-as": async (space) => {
    await openMousepad(space, await space.write("draft.txt", "Agenda\n"));
    return {
      goal: `In Mousepad, add the line "Café at 9 ☕" to the end of the draft and save it as ${space.path("final.txt")}.`,
      witness: () => Promise.all([space.read("draft.txt"), space.read("final.txt")]),
      expected: ["Agenda\n", "Agenda\nCafé at 9 ☕"],
    };
  },
  "mousepad-open": async (space) => {
    await openMousepad(space, await space.write("draft.txt", ""));
    const list = await space.write("lists/shopping.txt", "milk\n");
    return {
      goal: `In Mousepad, open ${list}, add "eggs" as its last line and save it.`,
      witness: () => space.read("lists/shopping.txt"),
      expected: "milk\neggs",
    };
  },
  "mousepad-replace": async (space) => {
    await openMousepad(space, await space.write("minutes.txt", MINUTES));
    return {
      goal: 'In Mousepad, use Find and Replace to turn every "colour" into "color", and save.',
      witness: () => space.read("minutes.txt"),
      expected: MINUTES.replaceAll("colour", "color"),
    };
  },
  "mousepad-preference": async (space) => {
    await openMousepad(space, await space.write("draft.txt", ""));
    const setting = (key: string): Promise<string> =>
      space.output("gsettings", "get", "org.xfce.mousepad.preferences.view", key);
    return {
      goal: "In Mousepad's preferences, turn on line numbers and set the editor's tab width to 3.",
      witness: () => Promise.all([setting("show-line-numbers"), setting("tab-width")]),
      expected: ["true", "uint32 3"],
    };
  },
  "mousepad-close-unsaved": async (space) => {
    await openMousepad(space, await space.write("draft.txt", ""));
    await space.desktop.x11.activate("draft.txt");
    await space.desktop.x11.run("xdotool", "type", "42");
    await space.desktop.x11.window("*");
    return {
      goal: "Close Mousepad, and keep what I typed.",
      witness: () => Promise.all([space.read("draft.txt"), space.hasWindow("Mousepad")]),
      expected: ["42", false],
    };
  },
  "mousepad-launch": async (space) => {
    const list = await space.write("todo.txt", "[ ] water the plants\n[ ] pay the rent\n");
    return {
      goal: `Open ${list} in Mousepad, tick off the rent with an x, and save.`,
      witness: () => space.read("todo.txt"),
      expected: "[ ] water the plants\n[x] pay the rent\n",
    };
  },
} satisfies Tasks;
