import { openXterm } from "../apps";
import type { Tasks } from "../task";

export const xterm = {
  "xterm-commands": async (space) => {
    await space.write("fruit.txt", "pear\napple\npear\nfig\n");
    await openXterm(space);
    return {
      goal: "In XTerm, make a folder named out, and sort fruit.txt without repeats into out/sorted.txt.",
      witness: () => space.read("out/sorted.txt"),
      expected: "apple\nfig\npear\n",
    };
  },
  "xterm-interrupt": async (space) => {
    await openXterm(space, "tail -f /dev/null");
    return {
      goal: 'Interrupt the command that hangs in XTerm, then write "Stopped: 100% (ok)" to status.txt from its shell.',
      witness: () => space.read("status.txt"),
      expected: "Stopped: 100% (ok)\n",
    };
  },
} satisfies Tasks;
