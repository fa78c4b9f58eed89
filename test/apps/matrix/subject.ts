import type { TestDesktop } from "../../support/desktop";
import type { RunningApp } from "../../support/toolkit-apps";
import type { Action, ActionName, Scene } from "./actions";
import type { AppEvent } from "./events";

/** A running app that tells what has reached it, by a way that shares nothing with the product. */
export interface WitnessedApp extends RunningApp {
  events(): AppEvent[];
  /** Asks it to go back to how it started. It logs `reset` when it has. */
  requestReset(): void | Promise<void>;
}

/** A column of the matrix. */
export interface Subject {
  name: string;
  open(desktop: TestDesktop): Promise<WitnessedApp>;
  /** How a step names a part that its name does not find: by these fields, or at the middle of this colour. */
  parts?: Partial<Record<Parameters<Scene["part"]>[0], object | string>>;
  submit?: boolean;
  /** Where the usual trial does not fit the app. */
  actions?: Partial<Record<ActionName, Action | "n/a">>;
}
