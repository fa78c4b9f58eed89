import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { ROOT } from "../../scripts/run";
import { TestDesktop } from "../../test/support/desktop";
import { wasmDist } from "../builds";
import { openWidgetFactory } from "../scenes/apps";
import type { Suite, Table } from "../suite";

const PROGRAM = fileURLToPath(new URL("../bare-calls.ts", import.meta.url));

export const bare: Suite = {
  name: "bare",
  title: "The bare cost of the OS calls and of encoding, from Node, in milliseconds",
  async run(rounds) {
    await using desktop = await TestDesktop.start({ width: 1920, height: 1080 });
    await (await openWidgetFactory(desktop)).stir(1);
    const args = ["--import", "tsx", PROGRAM, String(rounds), await wasmDist(desktop)];
    const { stdout } = await promisify(execFile)(process.execPath, args, { env: desktop.session.env, cwd: ROOT });
    return [["Call", "Median"], ...(JSON.parse(stdout) as Table)];
  },
};
