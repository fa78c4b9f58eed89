/** Fresh memory for a frame costs more than copying the frame does, and lies around until it is collected. */
let spare: WeakRef<ArrayBufferLike>[] = [];
const MOST_SPARE = 4;

/** At least this many bytes, with whatever was last in them. */
export function takeMemory(bytes: number): ArrayBufferLike {
  const buffers = spare.flatMap((each) => each.deref() ?? []).sort((a, b) => a.byteLength - b.byteLength);
  const taken = buffers.find(({ byteLength }) => byteLength >= bytes && byteLength <= 4 * bytes);
  spare = spare.filter((each) => each.deref() !== taken);
  return taken ?? new ArrayBuffer(bytes);
}

/** The caller must not touch the memory again. */
export function giveMemory({ buffer }: { buffer: ArrayBufferLike }): void {
  spare = [...spare.slice(1 - MOST_SPARE), new WeakRef(buffer)];
}
