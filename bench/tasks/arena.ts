import { inspect, isDeepStrictEqual } from "node:util";
import type { Point } from "../../src/backends/backend";
import { TestDesktop } from "../../test/support/desktop";
import { Sentinel } from "../../test/support/sentinel";
import { until } from "../../test/support/until";
import { presetApps } from "./apps";
import type { Assignment, Task } from "./task";
import { Workspace } from "./workspace";

export interface Conditions {
  /** For a tool that needs the person's keyboard and pointer: its apps stay in front, and it may disturb them. */
  foreground?: boolean;
  /** The app may take the focus and come to the front. The person's pointer and window must still get no input. */
  appTakesFocus?: boolean;
}

/** The desktop that all tasks share, with the person's window over it. It judges any tool's attempt alike. */
export class Arena implements AsyncDisposable {
  private constructor(
    readonly desktop: TestDesktop,
    private readonly sentinel: Sentinel,
  ) {}

  static async start(): Promise<Arena> {
    const desktop = await TestDesktop.start({ width: 1600, height: 900 });
    // Settings then go to a file under the home folder, where a run can clear and read them.
    desktop.session.env.GSETTINGS_BACKEND = "keyfile";
    try {
      return new Arena(desktop, await Sentinel.open(desktop));
    } catch (error) {
      await desktop.close();
      throw error;
    }
  }

  /** Sets the task up afresh and covers it. Throws unless `solve` reaches its end state and disturbs nobody. */
  async attempt(task: Task, solve: (goal: string) => Promise<unknown>, conditions: Conditions = {}): Promise<void> {
    await using space = await Workspace.clean(this.desktop);
    await presetApps(space);
    const assignment = await task(space);
    if (!conditions.foreground) await this.sentinel.cover();
    const pointer = await this.desktop.x11.pointer();
    if (isDeepStrictEqual(await testimony(assignment), assignment.expected))
      throw new Error("The end state holds before anything was done.");
    await solve(assignment.goal);
    await awaitEndState(assignment);
    if (conditions.foreground) return;
    const disturbances = await (conditions.appTakesFocus ? this.strayInput(pointer) : this.sentinel.disturbances());
    if (disturbances.length > 0) throw new Error(disturbances.join("\n"));
  }

  private async strayInput(pointerBefore: Point): Promise<string[]> {
    const [{ keys, buttons, wheel, text }, pointer] = await Promise.all([
      this.sentinel.log(),
      this.desktop.x11.pointer(),
    ]);
    const reached = keys.length + buttons.length + wheel + text.length > 0;
    return [
      ...(reached ? [`Input reached the person's window: ${inspect({ keys, buttons, wheel, text })}.`] : []),
      ...(isDeepStrictEqual(pointer, pointerBefore)
        ? []
        : [`The person's pointer moved to ${pointer.x},${pointer.y}.`]),
    ];
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.desktop.close();
  }
}

function testimony({ witness }: Assignment): Promise<unknown> {
  return witness().catch(String);
}

async function awaitEndState(assignment: Assignment): Promise<void> {
  let seen: unknown;
  const holds = async (): Promise<boolean> => {
    seen = await testimony(assignment);
    return isDeepStrictEqual(seen, assignment.expected);
  };
  await until("the end state", holds).catch(() => {
    const [wanted, found] = [assignment.expected, seen].map((state) => inspect(state, { depth: null }));
    throw new Error(`The end state should be ${wanted}, and is ${found}.`);
  });
}
