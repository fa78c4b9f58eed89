import type { Deskhand } from "../../test/support/deskhand";
import { Agent, type Exchange } from "./agent";
import { Arena } from "./arena";
import { TASKS } from "./goals/all";
import { SOLUTIONS } from "./solutions/all";

export interface Cost {
  calls: number;
  /** Of result text. */
  bytes: number;
  /** Spent waiting for tools. */
  ms: number;
}

export interface Run extends Cost {
  failure?: string;
}

/** Has Deskhand do tasks, each as a new MCP client of one running service. */
export class Runner implements AsyncDisposable {
  private constructor(
    private readonly arena: Arena,
    private readonly deskhand: Deskhand,
  ) {}

  static async start(): Promise<Runner> {
    const arena = await Arena.start();
    const runner = new Runner(arena, arena.desktop.deskhand());
    // This client stays, so that no task pays for the start of the service.
    await (await runner.deskhand.mcp()).call("computer_status");
    return runner;
  }

  async run(name: string, onExchange?: (exchange: Exchange) => void): Promise<Run> {
    const [task, group] = [TASKS[name], SOLUTIONS.find(({ byTask }) => name in byTask)];
    const solution = group?.byTask[name];
    if (!task || !group || !solution) throw new Error(`${name} needs both a goal and a solution.`);
    await using client = await this.deskhand.mcp("--allow", "*,clipboard", "--waive", "*");
    let exchanges: Exchange[] = [];
    const solve = (goal: string): Promise<unknown> => {
      const agent = new Agent(goal, group.commonNames, client, onExchange);
      exchanges = agent.exchanges;
      return solution(agent);
    };
    const failure = await this.arena.attempt(task, solve).then(() => undefined, String);
    return {
      failure,
      calls: exchanges.length,
      bytes: exchanges.reduce((sum, { result }) => sum + Buffer.byteLength(result.text), 0),
      ms: exchanges.reduce((sum, { ms }) => sum + ms, 0),
    };
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.arena[Symbol.asyncDispose]();
  }
}
