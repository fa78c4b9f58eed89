import { mkdirSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { readIfThere } from "./files";

/** Whether the person lets agents work. It is kept apart from the policy so that Pause works when that is damaged. */
export type Hold = "running" | "paused" | "stopped";

const VERSION = 1;
const FILE = "hold.json";

/** A file that cannot be understood counts as stopped; Resume rewrites it. */
export function readHold(folder: string): Hold {
  try {
    const bytes = readIfThere(join(folder, FILE));
    if (!bytes) return "running";
    const { version, hold } = JSON.parse(String(bytes));
    return version === VERSION && (hold === "running" || hold === "paused") ? hold : "stopped";
  } catch {
    return "stopped";
  }
}

export async function writeHold(folder: string, hold: Hold): Promise<void> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  await writeFileAtomic(join(folder, FILE), `${JSON.stringify({ version: VERSION, hold })}\n`, { mode: 0o600 });
}
