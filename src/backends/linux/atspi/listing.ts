import type { Ref } from "./constants";

/** One node in the reply to `Cache.GetItems`. */
type Item = [self: Ref, app: Ref, parent: Ref, index: number, childCount: number, ...rest: unknown[]];
const ITEM_LENGTH = 10;
/** Where an item holds the answer to each question. */
const FIELDS = new Map(
  Object.entries({ ChildCount: 4, GetInterfaces: 5, Name: 6, GetRole: 7, Description: 8, GetState: 9 }),
);

/** All nodes of an app in one reply. The ATK bridge works each out as it is asked, but may lack some. */
export class Listing {
  private readonly items = new Map<string, Item>();
  private families?: Map<string, Item[]>;

  /** `ordered` says that the toolkit's parents and indexes can be trusted. */
  constructor(
    items: unknown[][],
    private readonly ordered: boolean,
  ) {
    // Old bridges lay an item out differently.
    for (const item of items as Item[]) if (item.length === ITEM_LENGTH) this.items.set(item[0][1], item);
  }

  /** Undefined where the app has to be asked. */
  answer(path: string, question: string): unknown {
    const item = this.items.get(path);
    if (!item) return undefined;
    if (question === "GetChildren") return item[4] === 0 ? [] : this.childrenOf(path, item[4]);
    const answer = item[FIELDS.get(question) ?? ITEM_LENGTH];
    return answer === -1 ? undefined : answer;
  }

  /** Only where each place has exactly one child. */
  private childrenOf(path: string, count: number): Ref[] | undefined {
    if (!this.ordered) return undefined;
    if (!this.families) {
      this.families = new Map();
      for (const item of this.items.values())
        this.families.get(item[2][1])?.push(item) ?? this.families.set(item[2][1], [item]);
    }
    const children = this.families.get(path)?.toSorted((a, b) => a[3] - b[3]) ?? [];
    const whole = children.length === count && children.every((child, index) => child[3] === index);
    return whole ? children.map(([ref]) => ref) : undefined;
  }
}
