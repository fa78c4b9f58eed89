import { Transform } from "node:stream";

/** Passes on input only at the end of a line. The SDK copies all that it holds for each chunk, which is slow for a long one. */
export function wholeLines(mostBytes: number): Transform {
  let held: Buffer[] = [];
  let bytes = 0;
  return new Transform({
    transform(chunk: Buffer, _encoding, done): void {
      held.push(chunk);
      bytes += chunk.length;
      if (!chunk.includes("\n") && bytes <= mostBytes) {
        done();
        return;
      }
      const whole = Buffer.concat(held);
      [held, bytes] = [[], 0];
      done(null, whole);
    },
  });
}
