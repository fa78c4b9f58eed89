import type { Answer, AppLabel, Preview, ServiceState, Standing } from "../service/transport/protocol";

export type Phase = "idle" | "acting" | "asking" | "paused" | "stopped";

/** What this window knows of the desktop. */
export interface DeskState {
  phase: Phase;
  /** Absent while no service runs. */
  service?: ServiceState;
  /** Why this window cannot reach the service. */
  problem?: string;
}

export type ToPanel = { type: "state"; state: DeskState; trusted: boolean } | { type: "preview"; preview: Preview };

export type FromPanel =
  /** The page listens now. Anything posted earlier is lost. */
  | { type: "ready" }
  | { type: "hold"; hold: ServiceState["hold"] }
  | { type: "answer"; prompt: number; answer: Answer }
  | { type: "startService" }
  | { type: "addApp"; standing: Exclude<Standing, "ask"> }
  | { type: "removeApp"; app: AppLabel };
