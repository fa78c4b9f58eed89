import type { ActivityEntry } from "../transport/protocol";

const KEPT = 200;

/** What agents have done lately, for the person. It holds no typed text and no values. */
export class ActivityLog {
  readonly listeners = new Set<(entry: ActivityEntry) => void>();
  recent: ActivityEntry[] = [];
  private lastId = 0;

  add(entry: Omit<ActivityEntry, "id" | "time">): void {
    const dated = { ...entry, id: ++this.lastId, time: Date.now() };
    this.recent = [...this.recent.slice(1 - KEPT), dated];
    for (const listener of this.listeners) listener(dated);
  }
}
