import { readdirSync, readFileSync } from "node:fs";
import type { TestDesktop } from "../test/support/desktop";
import { until } from "../test/support/until";

const CALM_SAMPLES = 2;

/** The fields of /proc/PID/stat from the state on. The name before them may hold spaces. */
function statOf(pid: number): string[] {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}

function isRunning(pid: number): boolean {
  try {
    return statOf(pid)[0] === "R";
  } catch {
    // It has just ended.
    return false;
  }
}

/** User and system time of all its threads, in hundredths of a second. */
export function cpuTicks(pid: number): number {
  const [user, system] = statOf(pid).slice(11, 13);
  return Number(user) + Number(system);
}

export function openDescriptors(pid: number): number {
  return readdirSync(`/proc/${pid}/fd`).length;
}

/** Keeps the work that a preparation or an earlier call left behind off the next call's clock. */
export async function calm(desktop: TestDesktop): Promise<void> {
  const pids = desktop.processes().map(({ pid }) => pid);
  let samples = 0;
  await until("the desktop to fall idle", () => {
    samples = pids.some(isRunning) ? 0 : samples + 1;
    return samples >= CALM_SAMPLES;
  });
}
