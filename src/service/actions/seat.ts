import { Mutex } from "async-mutex";
import type { Backend } from "../../backends/backend";
import { DeskhandError } from "../../errors";
import { acquire, Bell } from "../../waiting";

const GAP = { gapMs: 700, timeoutMs: 5_000 };

type Subject = Parameters<Backend["input"]["engage"]>[0];

/** The agent's one pointer and keyboard, which calls take in turn so that their input never interleaves. */
export class Seat {
  private readonly mutex = new Mutex();
  private readonly wanted = new Bell();
  private waiting = 0;

  constructor(private readonly backend: Backend) {}

  /** Comes before anything that moves the person's focus or pointer, so that it never lands in mid-word. */
  async awaitGap(signal: AbortSignal): Promise<void> {
    if (await this.backend.input.awaitGap(GAP, signal)) return;
    throw new DeskhandError(
      "user_busy",
      "The person is using the keyboard or pointer. Try again later, or work in the background.",
    );
  }

  /** Resolves when another call is waiting for the seat. */
  async contended(signal: AbortSignal): Promise<void> {
    await this.wanted.until(() => this.waiting > 0, Number.POSITIVE_INFINITY, signal);
  }

  /** Disposing of the result releases whatever is held and gives the person back what was borrowed. */
  async take(subject: Subject | undefined, signal: AbortSignal): Promise<AsyncDisposable> {
    this.waiting++;
    this.wanted.ring();
    const lock = await acquire(this.mutex, signal).finally(() => this.waiting--);
    let left: Promise<void> | undefined;
    const leave = (): Promise<void> => {
      left ??= this.backend.input
        .rest({})
        .catch(() => {})
        .finally(lock[Symbol.dispose]);
      return left;
    };
    try {
      if (subject) await this.backend.input.engage(subject, signal);
    } catch (error) {
      await leave();
      throw error;
    }
    return { [Symbol.asyncDispose]: leave };
  }
}
