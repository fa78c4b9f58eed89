import { DeskhandError } from "../../../errors";
import type { Rect } from "../../backend";
import { dirtyFrame, type Frame } from "../../frames/frame";
import type { XConnection } from "./connection";
import { native, type Pointer } from "./native";

// From X.h and sys/ipc.h.
const Z_PIXMAP = 2;
const ALL_PLANES = 0xffffffff;
const IPC_PRIVATE = 0;
const IPC_CREAT = 0o1000;
const IPC_RMID = 0;

/** Reads pixels from the server, through shared memory where the server is on this machine. */
export class PixelReader {
  private segment?: { id: number; at: Pointer; bytes: number };

  constructor(private readonly x: XConnection) {}

  /** Undefined when the drawable has gone, or `area` is not within it. */
  read(drawable: number, area: Rect): Frame | undefined {
    const { x, y, width, height } = area;
    const bytes = width * height * 4;

    const segment = this.segmentOf(bytes);
    const shared =
      segment && this.x.ask("MIT-SHM.GetImage", [drawable, x, y, width, height, ALL_PLANES, Z_PIXMAP, segment.id, 0]);
    const reply = shared ?? this.x.ask("GetImage", [Z_PIXMAP, drawable, x, y, width, height, ALL_PLANES]);
    if (!reply) return undefined;
    const depth = reply.readUInt8(1);
    if (depth !== 24 && depth !== 32) {
      throw new DeskhandError(
        "unsupported",
        `Screenshots need 24-bit colour, and this has ${depth}. Use computer_observe.`,
      );
    }
    const frame = dirtyFrame(area);
    if (segment && shared) native().libc.memcpy(frame.pixels, segment.at, bytes);
    else reply.copy(new Uint8Array(frame.pixels.buffer), 0, 32, 32 + bytes);
    return frame;
  }

  private segmentOf(bytes: number): PixelReader["segment"] {
    // The ids of shared memory mean nothing to a server on another machine.
    if (!this.x.extension("MIT-SHM") || !/^(unix)?:/.test(process.env.DISPLAY ?? "")) return undefined;
    if (this.segment && this.segment.bytes >= bytes) return this.segment;
    const { libc } = native();
    if (this.segment) {
      this.x.send("MIT-SHM.Detach", [this.segment.id]);
      libc.shmdt(this.segment.at);
      this.segment = undefined;
    }
    const memory = libc.shmget(IPC_PRIVATE, bytes, IPC_CREAT | 0o600);
    if (memory < 0) return undefined;
    this.segment = { id: this.x.newId(), at: libc.shmat(memory, null, 0), bytes };
    // Linux lets the server attach a segment that is marked for removal, and frees it when the last user has gone.
    libc.shmctl(memory, IPC_RMID, null);
    this.x.send("MIT-SHM.Attach", [this.segment.id, memory, 0]);
    return this.segment;
  }
}
