import type { xterm as tasks } from "../../../../tasks/goals/xterm";
import type { ScriptedSolutions } from "../agent";

const APP = "XTerm";
const CTRL_C = "\x03";

export const xterm: ScriptedSolutions<keyof typeof tasks> = {
  commonNames: [],
  byTask: {
    "xterm-commands": (agent) => agent.typeInto(APP, "mkdir out\nsort -u fruit.txt > out/sorted.txt\n"),
    "xterm-interrupt": (agent) => agent.typeInto(APP, `${CTRL_C}echo 'Stopped: 100% (ok)' > status.txt\n`),
  },
};
