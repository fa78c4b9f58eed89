import type { InputEvent } from "../../backends/backend";

/** A piece takes an app a few tenths of a second at most. */
const CHARACTERS = 400;
const EVENTS = 200;
const PAUSE_MS = 200;

/** Splits long input. There is always at least one piece, and no character or chord is split, unless it is held. */
export function inPieces(events: InputEvent[]): InputEvent[][] {
  const pieces: InputEvent[][] = [[]];
  let keysDown = 0;
  const parts = new RegExp(`.{1,${CHARACTERS}}`, "gsu");
  for (const event of events) {
    const long = event.kind === "text" && event.text.length > CHARACTERS;
    if (event.kind === "pause" && event.ms > PAUSE_MS) {
      for (let left = event.ms; left > 0; left -= PAUSE_MS)
        pieces.push([{ kind: "pause", ms: Math.min(left, PAUSE_MS) }]);
    } else if (long) for (const [text] of event.text.matchAll(parts)) pieces.push([{ kind: "text", text }]);
    else if ((pieces.at(-1)?.length ?? 0) >= EVENTS && keysDown === 0) pieces.push([event]);
    else pieces.at(-1)?.push(event);
    if (event.kind === "key") keysDown += event.down ? 1 : -1;
  }
  return pieces;
}
