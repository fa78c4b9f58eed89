import { setTimeout as pause } from "node:timers/promises";

const PATIENCE_MS = 30_000;
const INTERVAL_MS = 20;

type Falsy = false | undefined | null | "" | 0;

/** The first truthy answer of `probe`. `what` completes "Gave up waiting for". */
export async function until<Value>(
  what: string,
  probe: () => Value | Falsy | Promise<Value | Falsy>,
  timeoutMs = PATIENCE_MS,
): Promise<Value> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const late = performance.now() > deadline;
    const value = await probe();
    if (value) return value;
    if (late) throw new Error(`Gave up waiting for ${what} after ${timeoutMs} ms.`);
    await pause(INTERVAL_MS);
  }
}
