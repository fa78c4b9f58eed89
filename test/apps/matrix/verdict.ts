import type { ToolResult } from "../../support/results";
import type { AppEvent } from "./events";

export interface Verdict {
  /** `undelivered` is an honest `sent` that had no effect. */
  outcome: "delivers" | "refuses" | "undelivered" | "FAILS" | "n/a";
  /** Why it did not deliver. */
  reason?: string;
}

export interface Evidence {
  result: ToolResult;
  /** Whether the witness saw the effect that was asked for. */
  delivered: boolean;
  events: AppEvent[];
  disturbances: string[];
}

const EVENTS_SHOWN = 12;

export function judge({ result, delivered, events, disturbances }: Evidence): Verdict {
  const because = (outcome: Verdict["outcome"], why: string): Verdict => ({
    outcome,
    reason: `${why}\nDeskhand said: ${result.text}\nThe app saw: ${JSON.stringify(events.slice(-EVENTS_SHOWN))}`,
  });
  if (disturbances.length > 0) return because("FAILS", disturbances.join(" "));
  if (result.isError) {
    return events.length === 0 ? because("refuses", "An error.") : because("FAILS", "An error after an effect.");
  }
  if (delivered) return { outcome: "delivers" };
  const steps = result.text.match(/^\d+ .*/gm) ?? [];
  return steps.length > 0 && steps.every((step) => /: sent\b/.test(step))
    ? because("undelivered", "It was sent, and did not have its effect.")
    : because("FAILS", "False success.");
}

/** Whether the cell kept the promise: to deliver, or to refuse before sending. */
export function isSound({ outcome }: Verdict): boolean {
  return outcome !== "FAILS" && outcome !== "undelivered";
}
