import type { InputEvent } from "../../backends/backend";

/** A piece takes an app a few tenths of a second at most. */
const CHARACTERS = 400;
const EVENTS = 200;

/** Splits long input. There is always at least one piece, and no character is split. */
export function inPieces(events: InputEvent[]): InputEvent[][] {
  const pieces: InputEvent[][] = [[]];
  const parts = new RegExp(`.{1,${CHARACTERS}}`, "gsu");
  for (const event of events) {
    const long = event.kind === "text" && event.text.length > CHARACTERS;
    if (long) for (const [text] of event.text.matchAll(parts)) pieces.push([{ kind: "text", text }]);
    else if ((pieces.at(-1)?.length ?? 0) >= EVENTS) pieces.push([event]);
    else pieces.at(-1)?.push(event);
  }
  return pieces;
}
