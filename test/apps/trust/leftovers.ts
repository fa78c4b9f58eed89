import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { promisify } from "node:util";
import type { TestDesktop } from "../../support/desktop";

/** A digest of the person's keymap. */
export async function keymapOf({ session: { env } }: TestDesktop): Promise<string> {
  const { stdout } = await promisify(execFile)("xkbcomp", ["-w", "0", env.DISPLAY ?? "", "-"], { env });
  return createHash("sha256").update(stdout).digest("hex");
}

/** All that Deskhand must leave as it found it. */
export async function traces(desktop: TestDesktop): Promise<object> {
  const processes = desktop.processes().map(({ command }) => command);
  const { x11 } = desktop;
  return { processes, held: await x11.heldInput(), devices: await x11.inputDevices(), keymap: await keymapOf(desktop) };
}
