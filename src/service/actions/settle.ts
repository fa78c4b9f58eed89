import type { WindowInfo } from "../../backends/backend";
import { busyElements, elementsOf, isLoading, type Snapshot } from "../observation/snapshot";
import { Batch, type Stage } from "./batch";
import { hasSameElements } from "./reaction";

/** The UI counts as settled after this long without an event. */
const QUIET_MS = 12;
/** How long a UI that keeps changing is waited for. */
const RESTLESS_MS = 400;
/** How long a page that says it is loading is waited for. */
const LOADING_MS = 3_000;
/** How long a first reaction is waited for. Qt presses a button for 100 ms before it clicks. */
const PATIENCE_MS = 250;
/** A window that animates is read again at most this often. */
const REPAINT_MS = 30;

/** Begins a batch, once its target has finished loading or has had its time to. */
export async function begin(stage: Stage, listed?: WindowInfo[]): Promise<Batch> {
  const batch = await Batch.open(stage, listed);
  if (isLoading(batch.snapshot)) await settle(batch, () => true);
  return batch;
}

/** Waits for the UI to settle and for `done` to hold of it, the latter for at most `patienceMs`. */
export async function settle(
  batch: Batch,
  done: (snapshot: Snapshot) => boolean | Promise<boolean>,
  patienceMs = PATIENCE_MS,
  /** Nothing will be aimed or judged by the places that are read now, so they need not be final. */
  aimless = false,
): Promise<boolean> {
  const { watch, signal } = batch.stage;
  // Some buttons always say that they are pressed. Only one that has just become so is in the middle of a click.
  const idle = new Set(elementsOf(batch.snapshot).flatMap(({ id, states }) => (states.includes("busy") ? [] : [id])));
  const isClicking = (snapshot: Snapshot): boolean => busyElements(snapshot).some(({ id }) => idle.has(id));
  await batch.flush();
  const start = performance.now();
  const left = (limit: number): number => start + limit - performance.now();
  // A quick reading is made while waiting for quiet, and stands if nothing has happened since it began.
  let early = aimless && batch.readingMs < 2 * QUIET_MS && !elementsOf(batch.snapshot).some(({ unplaced }) => unplaced);
  for (;;) {
    const unquiet = (): number => Math.min(watch.lastStructureAt + QUIET_MS - performance.now(), left(RESTLESS_MS));
    const fallQuiet = async (): Promise<void> => {
      while (unquiet() > 0) await watch.bell.next(unquiet(), signal);
    };
    if (!early) await fallQuiet();
    const { structure, pixels } = watch;
    const before = batch.snapshot;
    const snapshot = await batch.refresh();
    const stirred = (): boolean => watch.structure !== structure;
    if (early) {
      early = false;
      await fallQuiet();
      // New elements get their places only when the app next draws, which no event tells of.
      if (stirred() || !hasSameElements(before, snapshot)) continue;
    }
    if (!stirred() || left(RESTLESS_MS) <= 0) {
      const busyMs = isLoading(snapshot) ? LOADING_MS : isClicking(snapshot) ? RESTLESS_MS : 0;
      const busy = left(busyMs) > 0;
      if (!busy && (await done(snapshot))) return true;
      if (!busy && left(patienceMs) <= 0) return false;
      const limit = busy ? busyMs : patienceMs;
      await watch.bell.until(stirred, Math.min(REPAINT_MS, left(limit)), signal);
      await watch.bell.until(() => stirred() || watch.pixels !== pixels, left(limit), signal);
    }
    await batch.flush();
  }
}
