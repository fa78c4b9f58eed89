import { openMousepad, openWidgetFactory } from "../apps";
import type { Tasks } from "../task";

/** The app stores nothing, so each task ends by taking something out of it. */
export const widgetFactory = {
  "widgets-spin-button": async (space) => {
    await openWidgetFactory(space);
    return {
      goal: "In Widget Factory, set the spin button to 275, step it up twice, and copy its value.",
      witness: () => space.clipboard(),
      expected: "277",
    };
  },
  "widgets-combo-box": async (space) => {
    await openWidgetFactory(space);
    return {
      goal: "In Widget Factory, choose Mickey Mouse in the first combo box, and copy its text.",
      witness: () => space.clipboard(),
      expected: "Mickey Mouse",
    };
  },
  "widgets-to-mousepad": async (space) => {
    await openMousepad(space, await space.write("nick.txt", ""));
    await openWidgetFactory(space);
    return {
      goal: "Look up the nick in the third row of Widget Factory's table, write it in Mousepad and save.",
      witness: () => space.read("nick.txt"),
      expected: "Redenbacher",
    };
  },
} satisfies Tasks;
