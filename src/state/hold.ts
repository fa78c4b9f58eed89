import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";

/** Whether the person lets agents work. It is kept apart from the policy so that Pause works when that is damaged. */
export type Hold = "running" | "paused" | "stopped";

const VERSION = 1;
const FILE = "hold.json";

/** A file that cannot be understood counts as stopped; Resume rewrites it. */
export function readHold(folder: string): Hold {
  try {
    const { version, hold } = JSON.parse(readFileSync(join(folder, FILE), "utf8"));
    return version === VERSION && (hold === "running" || hold === "paused") ? hold : "stopped";
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT" ? "running" : "stopped";
  }
}

export async function writeHold(folder: string, hold: Hold): Promise<void> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  await writeFileAtomic(join(folder, FILE), `${JSON.stringify({ version: VERSION, hold })}\n`, { mode: 0o600 });
}
