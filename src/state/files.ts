import { readFileSync, statSync } from "node:fs";

/** Stored state is read at each decision and is mostly absent, where a failed read would cost ten times the look. */
export function readIfThere(file: string): Buffer | undefined {
  return statSync(file, { throwIfNoEntry: false }) && readFileSync(file);
}
