import { DeskhandError } from "../../../errors";
import type { Clipboard } from "../../backend";
import type { Property, XConnection } from "./connection";
import type { DesktopEvents } from "./events";
import { type Content, SelectionOwner, SelectionReader } from "./selection";
import type { X11Windows, XWindow } from "./windows";

const TEXT_FORMATS = ["UTF8_STRING", "text/plain;charset=utf-8", "STRING"];
/** KDE's mark for what clipboard histories must not keep, which password managers set. */
const SECRET_HINT = "x-kde-passwordManagerHint";
/** An app may read the clipboard twice for one paste, with a pause of up to this between. */
const REREAD_MS = 30;

export class X11Clipboard implements Clipboard {
  private readonly owner: SelectionOwner;
  private readonly reader: SelectionReader;
  private loan?: { window: XWindow; saved?: Content };

  constructor(
    private readonly x: XConnection,
    private readonly events: DesktopEvents,
    private readonly windows: X11Windows,
  ) {
    this.owner = new SelectionOwner(x, events);
    this.reader = new SelectionReader(x, events);
  }

  read: Clipboard["read"] = async (_, signal) => {
    const formats = await this.reader.formats(signal);
    const format = TEXT_FORMATS.find((name) => formats.includes(name));
    const secret = formats.includes(SECRET_HINT);
    const property = format && !secret ? await this.reader.convert(format, signal) : undefined;
    return { formats, secret, text: property?.data.toString(format === "STRING" ? "latin1" : "utf8") };
  };

  write: Clipboard["write"] = async ({ text }) => this.owner.offer(this.contentOf(text));

  lend: Clipboard["lend"] = async ({ window: id, text }, signal) => {
    await this.reclaim({ timeoutMs: 0 });
    const window = this.windows.get(id);
    const owner = this.reader.owner();
    const saved = this.owner.content ?? (await this.reader.everything(signal));
    signal?.throwIfAborted();
    using _ = this.x.grab();
    if (this.reader.owner() !== owner)
      throw new DeskhandError("user_busy", "The person copied something just now, so nothing was pasted. Try again.");
    this.loan = { window, saved };
    this.owner.offer(this.contentOf(text), window.pid);
  };

  reclaim: Clipboard["reclaim"] = async ({ timeoutMs }, signal) => {
    const { loan, owner, events } = this;
    if (!loan) return false;
    try {
      if (!(await events.bell.until(() => owner.reads > 0 || !owner.content, timeoutMs, signal)) || owner.reads === 0)
        return false;
      for (let reads = 0; reads < owner.reads; ) {
        reads = owner.reads;
        await events.appCaughtUp(loan.window, signal);
        await events.bell.until(() => owner.reads > reads, REREAD_MS, signal);
      }
      return true;
    } finally {
      this.loan = undefined;
      owner.replaceIfOurs(loan.saved);
      owner.offerToManager();
    }
  };

  /** On X11 the clipboard lives in its owner. So the driver stays until someone else has copied, or taken it over. */
  async close(): Promise<void> {
    await this.reclaim({ timeoutMs: 0 });
    await this.owner.outlive();
  }

  private contentOf(text: string): Content {
    const utf8 = (type: string): [string, Property] => [
      type,
      { type: this.x.atom(type), format: 8, data: Buffer.from(text) },
    ];
    const content = new Map([utf8("UTF8_STRING"), utf8("text/plain;charset=utf-8")]);
    if (!/[^\0-\xff]/.test(text))
      content.set("STRING", { type: this.x.atom("STRING"), format: 8, data: Buffer.from(text, "latin1") });
    return content;
  }
}
