import type { Solutions } from "../agent";
import type { xterm as tasks } from "../goals/xterm";
import { key, type } from "./common-steps";

const APP = "XTerm";

export const xterm: Solutions<keyof typeof tasks> = {
  commonNames: [],
  byTask: {
    "xterm-commands": (agent) =>
      agent.act(APP, type("mkdir out; sort -u fruit.txt > out/sorted.txt", { submit: true })),
    "xterm-interrupt": (agent) =>
      agent.act(APP, key("ctrl+c"), type("echo 'Stopped: 100% (ok)' > status.txt", { submit: true })),
  },
};
