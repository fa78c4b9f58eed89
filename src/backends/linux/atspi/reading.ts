import { type Packet, pack, type Request } from "./channel";
import type { AppClient } from "./client";
import type { Ref } from "./constants";
import { Inquiry, type Kind } from "./inquiry";

/** What one reading asked, and of how many nodes. It holds no answers. */
export interface Asked {
  questions: Map<string, Packet>;
  nodes: number;
}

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

const CACHE_PATH = "/org/a11y/atspi/cache";
/** One node in the reply to `Cache.GetItems`, and where it holds the answer to each question. */
type Item = [Ref, ...unknown[]];
const ITEM_FIELDS = { ChildCount: 4, GetInterfaces: 5, Name: 6, GetRole: 7, Description: 8, GetState: 9 } as const;

/**
 * One reading of a window. A tree is read level by level, and each level would wait for the one above. So all that the
 * last reading of the window asked is asked again at once, as this one begins. No answer outlives its reading.
 */
export class Reading extends Inquiry {
  readonly toolkit: string;
  readonly version: string;
  readonly kinds: Map<string, Kind>;
  /** What the next reading is likely to ask. */
  readonly asked: Asked = { questions: new Map(), nodes: 0 };
  private readonly answers = new Map<string, Promise<unknown[]>>();
  /** Questions are to wait for this. */
  readonly begun: Promise<void>;
  private listed = new Map<string, Item>();
  private readonly fleeting = new Set<string>();

  constructor(
    readonly app: AppClient,
    listing: boolean,

    private readonly earlier: Asked["questions"] = new Map(),
  ) {
    super();
    [this.toolkit, this.version, this.kinds] = [app.toolkit, app.version, app.kinds];
    this.begun = listing ? this.list() : Promise.resolve();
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

  override call<Value>(...[ref, iface, member, ...rest]: Parameters<Inquiry["call"]>): Promise<Value | undefined> {
    if (member === "GetState") this.asked.nodes++;
    const known = iface === "Accessible" ? this.fromList(ref, member) : undefined;
    return known === undefined ? super.call(ref, iface, member, ...rest) : Promise.resolve(known as Value);
  }

  override get<Value>(...[ref, iface, property]: Parameters<Inquiry["get"]>): Promise<Value | undefined> {
    const known = iface === "Accessible" ? this.fromList(ref, property) : undefined;
    return known === undefined ? super.get(ref, iface, property) : Promise.resolve(known as Value);
  }

  ask(request: Request): Promise<unknown[]> {
    const { destination, path, member, body } = request;
    if (!HARMLESS.has(member) || this.fleeting.has(path) || destination !== this.app.root[0])
      return this.app.ask(request);
    const key = `${path} ${member} ${body ?? ""}`;
    const packet = this.earlier.get(key) ?? pack(request);
    // Most of what a first reading learns of kinds is never asked again.
    const once = this.earlier.size === 0 && (member === "GetRole" || member === "GetInterfaces");
    if (!once && this.asked.questions.size < MOST_QUESTIONS) this.asked.questions.set(key, packet);
    return this.answers.get(key) ?? this.app.send(packet);
  }

  /** The bridge works out each item as it is asked. It may lack nodes, which are then asked about one by one. */
  private async list(): Promise<void> {
    const [items = []] = await this.app
      .ask({ destination: this.app.root[0], path: CACHE_PATH, interface: "org.a11y.atspi.Cache", member: "GetItems" })
      .catch(() => []);
    this.app.listedNodes = (items as Item[]).length;
    // Bridges from before 2015 lay an item out differently.
    this.listed = new Map((items as Item[]).flatMap((item) => (item.length === 10 ? [[item[0][1], item]] : [])));
  }

  private fromList([name, path]: Ref, question: string): unknown {
    const item = name === this.app.root[0] ? this.listed.get(path) : undefined;
    if (question === "GetChildren") return item?.[ITEM_FIELDS.ChildCount] === 0 ? [] : undefined;
    const answer = item?.[ITEM_FIELDS[question as keyof typeof ITEM_FIELDS]];
    return answer === -1 ? undefined : answer;
  }
}
