import type { xterm as tasks } from "../../../../tasks/goals/xterm";
import type { CuaSolutions } from "../agent";
import { insert, key } from "../steps";

const app = "XTerm";

export const xterm: CuaSolutions<keyof typeof tasks> = {
  commonNames: [],
  byTask: {
    "xterm-commands": (agent) => agent.run([insert({ app }, "mkdir out\nsort -u fruit.txt > out/sorted.txt\n")]),
    "xterm-interrupt": async (agent) => {
      await agent.front(app);
      await agent.run([key("ctrl+c"), insert({ app }, "echo 'Stopped: 100% (ok)' > status.txt\n")]);
    },
  },
};
