import type { Place, Step } from "../../src/service/actions/step";
import type { ToolResult } from "../../test/support/results";
import { type SolutionsFor, StandIn } from "./stand-in";

export type Solutions<Name extends string = string> = SolutionsFor<Agent, Name>;

/** Stands in for a model that has Deskhand's tools. */
export class Agent extends StandIn {
  observe(args: { app?: string; query?: string; role?: string; ref?: string }): Promise<ToolResult> {
    this.admit({ ref: args.ref });
    return this.call("computer_observe", args);
  }

  screenshot(app: string): Promise<ToolResult> {
    return this.call("computer_screenshot", { app });
  }

  act(app: string, ...steps: Step[]): Promise<ToolResult> {
    for (const step of steps) for (const place of [step, step.to ?? {}, ...(step.via ?? [])]) this.admit(place);
    return this.call("computer_act", { app, steps });
  }

  window(action: "launch" | "close" | "quit", app: string, files?: string[]): Promise<ToolResult> {
    return this.call("computer_window", { action, app, files });
  }

  private admit({ ref, name, x, y }: Place): void {
    if (ref !== undefined && !new RegExp(`^([+~] )?${ref} `, "m").test(this.transcript))
      throw new Error(`No earlier result showed ${ref}.`);
    if (name !== undefined) this.admitName(name);
    if (x !== undefined && y !== undefined) this.admitPoint({ x, y });
  }
}
