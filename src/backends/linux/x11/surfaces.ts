import { intersect, relativeTo, subtract } from "../../../geometry";
import { Bell } from "../../../waiting";
import type { Rect } from "../../backend";
import type { XConnection } from "./connection";
import { NONE, pack, REDIRECT_AUTOMATIC, words } from "./requests";
import { hasCompositor, readStack } from "./stack";
import { type X11Windows, type XWindow, xidOf } from "./windows";

// From damagewire.h and X.h.
const REPORT_NON_EMPTY = 3;
const GC_FOREGROUND = 1 << 2;

/** How long an app may take to start drawing what was covered, and the pause in its drawing that ends it. */
const REPAINT_MS = 1_000;
const REPAINT_GAP_MS = 25;

const sizeOf = ({ outer }: XWindow): string => `${outer.width}x${outer.height}`;

/** Gives windows pixels of their own, which stay right under other windows, and hears when those change. */
export class Surfaces {
  private readonly prepared = new Map<string, { size: string; ready: Promise<boolean>; drawn?: boolean }>();

  private readonly uncovered = new Set<string>();

  constructor(
    private readonly x: XConnection,
    private readonly windows: X11Windows,
  ) {
    if (x.extension("Composite")) x.ask("Composite.QueryVersion", [0, 4]);
    if (x.extension("DAMAGE")) x.ask("DAMAGE.QueryVersion", [1, 1]);
  }

  /** Whether `prepare` has nothing to wait for. */
  isPrepared(window: XWindow): boolean {
    const known = this.prepared.get(window.id);
    return known?.drawn === true && known.size === sizeOf(window);
  }

  /** Resolves once the window's own pixels are whole; with false if the app did not draw what had been covered. */
  prepare(window: XWindow): Promise<boolean> {
    const size = sizeOf(window);
    const known = this.prepared.get(window.id);
    if (known?.size === size) return known.ready;
    if (!window.viewable) return Promise.resolve(false);
    const open = this.windows.stacking();
    for (const id of [...this.prepared.keys()].filter((each) => !open.includes(xidOf(each)))) {
      this.prepared.delete(id);
      this.uncovered.delete(id);
    }
    const entry = { size, ready: this.redirect(window, known === undefined), drawn: false };
    this.prepared.set(window.id, entry);
    void entry.ready
      .catch(() => false)
      .then((drawn) => {
        entry.drawn = drawn;
        if (!drawn) entry.size = "";
      });
    return entry.ready;
  }

  /** Prepares a window. True, once, if its app had until then taken it for covered. */
  uncover(id: string): boolean {
    if (!this.prepared.has(id)) this.prepare(this.windows.get(id)).catch(() => {});
    return this.uncovered.delete(id);
  }

  /** The window's pixels as a drawable. Its origin is the outer corner of the window's border. */
  pixmapOf(xid: number): { id: number } & Disposable {
    const id = this.x.newId();
    this.x.send("Composite.NameWindowPixmap", [xid, id]);
    return { id, [Symbol.dispose]: () => void this.x.send("FreePixmap", [id]) };
  }

  private async redirect(window: XWindow, first: boolean): Promise<boolean> {
    const drawn = new Bell();
    let tracking: Disposable;
    {
      using _ = this.x.grab();
      if (first) this.x.send("Composite.RedirectWindow", [window.xid, REDIRECT_AUTOMATIC]);
      const hidden = this.hiddenParts(window);
      if (hidden.length === 0) return true;
      if (first) this.uncovered.add(window.id);
      this.erase(window.xid, hidden);
      tracking = this.track(window.xid, () => drawn.ring());
    }
    using _ = tracking;
    if (!(await drawn.next(REPAINT_MS))) return false;
    const deadline = performance.now() + REPAINT_MS / 4;
    while (performance.now() < deadline && (await drawn.next(REPAINT_GAP_MS)));
    return true;
  }

  /** The parts of a window that are under others or off the screen. Under a compositor they are kept up anyway. */
  private hiddenParts({ frame, outer }: XWindow): Rect[] {
    const { x } = this;
    if (hasCompositor(x)) return [];

    const stack = readStack(x);
    const above = stack.slice(stack.findIndex(({ id }) => id === frame) + 1).filter(({ drawn }) => drawn);
    const covered = above.flatMap(({ rect }) => intersect(rect, outer) ?? []);
    return [...covered, ...subtract(outer, x.rect(x.root)() ?? outer)].map((rect) => relativeTo(rect, outer));
  }

  /** The server fills a new pixmap from the screen, which is to say with other apps' pixels. Those must never show. */
  private erase(xid: number, parts: Rect[]): void {
    const { x } = this;
    using pixmap = this.pixmapOf(xid);
    const context = x.newId();
    x.send("CreateGC", [context, pixmap.id, GC_FOREGROUND], words(0));
    x.send(
      "PolyFillRectangle",
      [pixmap.id, context],
      Buffer.concat(parts.map((part) => pack("HHHH", part.x, part.y, part.width, part.height))),
    );
    x.send("FreeGC", [context]);
    for (
      let level = [xid];
      level.length > 0;
      level = level.map((id) => x.family(id)).flatMap((family) => family()?.children ?? [])
    ) {
      for (const id of level) x.send("ClearArea", [1, id, 0, 0, 0, 0]);
    }
  }

  /** Calls `onDamage` when the window is drawn to. Covered parts count only once it has been `prepare`d. */
  track(xid: number, onDamage: () => void): Disposable {
    const { x } = this;
    if (!x.extension("DAMAGE")) return { [Symbol.dispose]: () => {} };
    const damage = x.newId();
    const notify = x.extension("DAMAGE")?.firstEvent;
    x.send("DAMAGE.Create", [damage, xid, REPORT_NON_EMPTY]);
    // A new damage object reports the whole window at once, which is no change. Events carry the number of the
    // request that the server handled last, which tells that report from later ones.
    x.send("DAMAGE.Subtract", [damage, NONE, NONE]);
    const created = ((x.ask("GetInputFocus")?.readUInt16LE(2) ?? 0) - 2) & 0xffff;
    let first = true;
    const listening = x.listen((type, event) => {
      if (type !== notify || event.readUInt32LE(8) !== damage) return;
      const initial = first && event.readUInt16LE(2) === created;
      first = false;
      if (initial) return;
      x.send("DAMAGE.Subtract", [damage, NONE, NONE]);
      onDamage();
    });
    return {
      [Symbol.dispose](): void {
        listening[Symbol.dispose]();
        x.send("DAMAGE.Destroy", [damage]);
      },
    };
  }
}
