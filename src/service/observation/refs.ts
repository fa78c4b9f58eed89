import { DeskhandError } from "../../errors";
import { quote } from "../../quote";
import type { Element } from "./element";

/** Beyond this many, the refs that were shown longest ago are forgotten. */
const REMEMBERED = 50_000;

/** What makes an element the same one from one snapshot to the next. */
export function identityOf({ window, id, role, rowText = "" }: Element): string {
  return `${window} ${id} ${role} ${rowText}`;
}

export interface Referent {
  identity: string;
  window: string;
  node: string;
}

/** The refs that one client has been shown.  */
export class Refs {
  private readonly byIdentity = new Map<string, number>();
  private readonly byNumber = new Map<number, Referent>();

  constructor(private readonly nextNumber: () => number) {}

  numberOf(element: Element): number {
    const identity = identityOf(element);
    const number = this.byIdentity.get(identity) ?? this.nextNumber();
    this.byIdentity.set(identity, number);
    this.byNumber.delete(number);
    this.byNumber.set(number, { identity, window: element.window, node: element.id });
    for (const [oldest, referent] of this.byNumber) {
      if (this.byNumber.size <= REMEMBERED) break;
      this.byNumber.delete(oldest);
      this.byIdentity.delete(referent.identity);
    }
    return number;
  }

  has(element: Element): boolean {
    return this.byIdentity.has(identityOf(element));
  }

  of(element: Element): string {
    return `e${this.numberOf(element)}`;
  }

  resolve(ref: string): Referent {
    const digits = /^\s*e?(\d+)\s*$/i.exec(ref)?.[1];
    if (!digits)
      throw new DeskhandError("bad_args", `${quote(ref)} is not a ref. A ref looks like e12; use name for text.`);
    const referent = this.byNumber.get(Number(digits));
    if (referent) return referent;
    throw new DeskhandError(
      "stale_ref",
      `This client was not shown e${digits}. Call computer_observe for current refs.`,
    );
  }
}
