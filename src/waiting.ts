import type { Mutex } from "async-mutex";

/** Lets code wait for the next time something happens. */
export class Bell {
  private readonly waiters = new Set<() => void>();

  ring(): void {
    for (const wake of [...this.waiters]) wake();
  }

  /** True when the bell rings within `timeoutMs`. */
  next(timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const finish = (settle: () => void): void => {
        clearTimeout(timer);
        this.waiters.delete(wake);
        signal?.removeEventListener("abort", abort);
        settle();
      };
      const wake = (): void => finish(() => resolve(true));
      const abort = (): void => finish(() => reject(signal?.reason));
      const timer = Number.isFinite(timeoutMs) ? setTimeout(finish, timeoutMs, () => resolve(false)) : undefined;
      this.waiters.add(wake);
      signal?.addEventListener("abort", abort);
    });
  }

  /** True when `condition` holds now, or after a ring within `timeoutMs`. */
  async until(condition: () => boolean, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    const deadline = performance.now() + timeoutMs;
    while (!condition()) {
      const left = deadline - performance.now();
      if (left <= 0) return false;
      await this.next(left, signal);
    }
    return true;
  }
}

/** `work`'s outcome, unless the signal aborts first. The work itself goes on. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Waits for a lock, but no longer than until `signal` aborts. */
export async function acquire(mutex: Mutex, signal: AbortSignal): Promise<Disposable> {
  const pending = mutex.acquire();
  try {
    return { [Symbol.dispose]: await unlessAborted(pending, signal) };
  } catch (error) {
    void pending.then((release) => release());
    throw error;
  }
}
