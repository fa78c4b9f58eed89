import { hasEnded } from "../apps/processes";
import type { XConnection } from "./connection";
import { addPair, listPairs, type Pair, removePair } from "./devices";
import type { DesktopEvents } from "./events";
import { KeyRelay } from "./relay";

const PAIR_NAME = /^Deskhand (\d+)$/;

/** The pointers and keyboards that drivers have added. The person's keys are relayed while one is in this driver's care. */
export class Pairs {
  private relay?: KeyRelay;

  constructor(
    private readonly x: XConnection,
    private readonly events: DesktopEvents,
  ) {}

  /** Under a grab, so that none of the person's keys is lost or comes twice. */
  add(): Pair | undefined {
    using _ = this.x.grab();
    const pair = addPair(this.x, `Deskhand ${process.pid}`);
    this.relayAsNeeded();
    return pair;
  }

  /** This driver's own, and those of drivers that have ended. */
  inCare(): Pair[] {
    return this.all().flatMap(({ pair, inCare }) => (inCare ? [pair] : []));
  }

  /** Whether a driver that runs has added a pair since. It takes care of ours once we have ended. */
  get haveHeir(): boolean {
    return this.all().at(-1)?.inCare === false;
  }

  remove(pairs: Pair[]): void {
    using _ = this.x.grab();
    for (const pair of pairs) removePair(this.x, pair);
    this.relayAsNeeded();
  }

  relayAsNeeded(): void {
    if (this.inCare().length > 0) this.relay ??= new KeyRelay(this.x, this.events);
    else this.stopRelaying();
  }

  stopRelaying(): void {
    if (!this.relay) return;
    using _ = this.x.grab();
    this.relay[Symbol.dispose]();
    this.relay = undefined;
  }

  /** From oldest to newest. */
  private all(): { pair: Pair; inCare: boolean }[] {
    return (this.x.extension("XInputExtension") ? [...listPairs(this.x)] : []).flatMap(([name, pair]) => {
      const pid = Number(PAIR_NAME.exec(name)?.[1]);
      return pid ? [{ pair, inCare: pid === process.pid || hasEnded(pid) }] : [];
    });
  }
}
