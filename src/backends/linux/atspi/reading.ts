import { type Packet, pack, type Request } from "./channel";
import type { AppClient } from "./client";
import type { Ref } from "./constants";
import { Inquiry, type Kind } from "./inquiry";

/** The questions of one reading, by what they ask. It holds no answers. */
export type Questions = Map<string, Packet>;

/** These are safe to ask of any node at any time. Others take an index, which may since have passed the end. */
const HARMLESS = new Set([
  "Get",
  "GetAttributes",
  "GetChildren",
  "GetExtents",
  "GetInterfaces",
  "GetMatches",
  "GetRelationSet",
  "GetRole",
  "GetState",
]);
const MOST_QUESTIONS = 5_000;

/**
 * One reading of a window. A tree is read level by level, and each level would wait for the one above. So all that the
 * last reading of the window asked is asked again at once, as this one begins. No answer outlives its reading.
 */
export class Reading extends Inquiry {
  readonly toolkit: string;
  readonly version: string;
  readonly kinds: Map<string, Kind>;
  /** What the next reading is likely to ask. */
  readonly asked: Questions = new Map();
  private readonly answers = new Map<string, Promise<unknown[]>>();
  private readonly fleeting = new Set<string>();

  constructor(
    readonly app: AppClient,
    private readonly earlier: Questions = new Map(),
  ) {
    super();
    [this.toolkit, this.version, this.kinds] = [app.toolkit, app.version, app.kinds];
    for (const [key, packet] of earlier) {
      const answer = app.send(packet);
      // Nobody waits for the answer about a node that has gone.
      answer.catch(() => {});
      this.answers.set(key, answer);
    }
  }

  /** Marks a node that the app made for this reading alone, as a sheet does its cells. */
  markFleeting([, path]: Ref): void {
    this.fleeting.add(path);
  }

  ask(request: Request): Promise<unknown[]> {
    const { destination, path, member, body } = request;
    if (!HARMLESS.has(member) || this.fleeting.has(path) || destination !== this.app.root[0])
      return this.app.ask(request);
    const key = `${path} ${member} ${body ?? ""}`;
    const packet = this.earlier.get(key) ?? pack(request);
    // Most of what a first reading learns of kinds is never asked again.
    const once = this.earlier.size === 0 && (member === "GetRole" || member === "GetInterfaces");
    if (!once && this.asked.size < MOST_QUESTIONS) this.asked.set(key, packet);
    return this.answers.get(key) ?? this.app.send(packet);
  }
}
