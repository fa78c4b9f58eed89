import { setTimeout as pause } from "node:timers/promises";
import { descendantsOf, isRunning, wakingsOf } from "./processes";

/** Three looks span more than one frame at 60 Hz, so no drawing can be due. */
const LOOK_MS = 10;
const QUIET_LOOKS = 3;

/** Returns once a program of many processes has nothing left to do, or time is up. The kernel has no event for this. */
export async function awaitRest(pid: number, timeoutMs: number): Promise<void> {
  const family = [pid, ...descendantsOf(pid)];
  const deadline = performance.now() + timeoutMs;
  for (let quiet = 0, before = ""; quiet < QUIET_LOOKS && performance.now() < deadline; await pause(LOOK_MS)) {
    const wakings = family.map(wakingsOf).join();
    quiet = wakings === before && !family.some(isRunning) ? quiet + 1 : 0;
    before = wakings;
  }
}
