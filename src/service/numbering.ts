import { readFileSync, statSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import type { WindowInfo } from "../backends/backend";

const VERSION = 1;
/** After this long without a call, no agent still holds a number, and they start from 1 again. */
const FORGOTTEN_AFTER_MS = 12 * 60 * 60_000;
/** Windows that closed recently are still named in the report of their closing. */
const CLOSED_WINDOWS_KEPT = 100;

/**
 * The numbers in `w2`, `e4` and `i1`. An agent may outlive both its connection and the service, and a number that it
 * holds must never come to mean something else. So each is given out once, and the counts outlast the service.
 */
export class Numbering {
  private counts = { windows: 0, elements: 0, images: 0 };
  private windows = new Map<string, number>();
  private unsaved = false;

  constructor(private readonly file: string) {
    try {
      const { version, counts, windows } = JSON.parse(readFileSync(file, "utf8"));
      if (version !== VERSION || Date.now() - statSync(file).mtimeMs > FORGOTTEN_AFTER_MS) return;
      [this.counts, this.windows] = [{ ...this.counts, ...counts }, new Map(windows)];
    } catch {
      // There is none on the first run.
    }
  }

  readonly nextElement = (): number => this.next("elements");
  readonly nextImage = (): number => this.next("images");

  readonly windowRef = (id: string): string => {
    if (!this.windows.has(id)) this.windows.set(id, this.next("windows"));
    return `w${this.windows.get(id)}`;
  };

  forgetClosed(open: WindowInfo[]): void {
    for (const id of this.windows.keys()) {
      if (this.windows.size <= open.length + CLOSED_WINDOWS_KEPT) return;
      if (!open.some((window) => window.id === id)) this.windows.delete(id);
    }
  }

  /** Comes before a result is sent. */
  save(): void {
    if (!this.unsaved) return;
    this.unsaved = false;
    const content = JSON.stringify({ version: VERSION, counts: this.counts, windows: [...this.windows] });
    try {
      writeFileAtomic.sync(this.file, content, { fsync: false, mode: 0o600 });
    } catch (error) {
      // A full disk must not turn a call that worked into a failure.
      console.error(error);
    }
  }

  private next(kind: keyof Numbering["counts"]): number {
    this.unsaved = true;
    return ++this.counts[kind];
  }
}
