import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import type { PrivateDesktop } from "../../../src/desktop/private-desktop";
import { calmMousepad } from "../../support/desktop";

export const execute = promisify(execFile);

/** Opens a new file in mousepad, and returns its path once the window shows. */
export async function openInMousepad(desktop: PrivateDesktop, contents: string): Promise<string> {
  const file = join(desktop.home, "note.txt");
  await writeFile(file, contents);
  desktop.spawn(["mousepad", file], { env: await calmMousepad(desktop.home) });
  await execute("xdotool", ["search", "--sync", "--onlyvisible", "--name", "note.txt"], {
    env: desktop.env,
    timeout: 30_000,
  });
  return file;
}

/** The command lines of the running programs that come from this desktop's copy of the extension. */
export async function deskhandProcesses(desktop: PrivateDesktop): Promise<string[]> {
  const { stdout } = await execute("ps", ["-eww", "-o", "args"]);
  return stdout
    .split("\n")
    .filter((line) => line.includes(desktop.home) && /dist\/(cli|service|driver)\.js/.test(line));
}
