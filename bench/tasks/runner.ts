import type { Deskhand } from "../../test/support/deskhand";
import type { TestDesktop } from "../../test/support/desktop";
import type { Caller } from "../../test/support/results";
import { Agent } from "./agent";
import { Arena, type Conditions } from "./arena";
import { TASKS } from "./goals/all";
import { SOLUTIONS } from "./solutions/all";
import type { Exchange, SolutionsFor, StandIn } from "./stand-in";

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

/** What it takes to have a tool do tasks. */
export interface Entry<Model extends StandIn> {
  Agent: new (...args: ConstructorParameters<typeof StandIn>) => Model;
  solutions: SolutionsFor<Model>[];
  conditionsOf?: (task: string) => Conditions;
}

export interface Contestant<Model extends StandIn> extends Entry<Model> {
  client: Caller;
}

async function startDeskhand(desktop: TestDesktop): Promise<Deskhand> {
  const deskhand = desktop.deskhand();
  // This client stays, so that no task pays for the start of the service.
  await (await deskhand.mcp()).call("computer_status");
  return deskhand;
}

/** Has Deskhand do tasks, and any other tool on the same desktop, and counts what they cost. */
export class Runner implements AsyncDisposable {
  private constructor(
    private readonly arena: Arena,
    private readonly deskhand: Deskhand,
  ) {}

  static async start(): Promise<Runner> {
    const arena = await Arena.start();
    return new Runner(arena, await startDeskhand(arena.desktop));
  }

  get desktop(): TestDesktop {
    return this.arena.desktop;
  }

  /** Deskhand's run, as a new MCP client of the running service. */
  async run(name: string, onExchange?: (exchange: Exchange) => void): Promise<Run> {
    await using client = await this.deskhand.mcp("--allow", "*,clipboard", "--waive", "*");
    return await this.runWith({ client, Agent, solutions: SOLUTIONS }, name, onExchange);
  }

  async runWith<Model extends StandIn>(
    contestant: Contestant<Model>,
    name: string,
    onExchange?: (exchange: Exchange) => void,
  ): Promise<Run> {
    const [task, group] = [TASKS[name], contestant.solutions.find(({ byTask }) => name in byTask)];
    const solution = group?.byTask[name];
    if (!task || !group || !solution) throw new Error(`${name} needs both a goal and a solution.`);
    let exchanges: Exchange[] = [];
    const solve = (goal: string): Promise<unknown> => {
      const agent = new contestant.Agent(goal, group.commonNames, contestant.client, onExchange);
      exchanges = agent.exchanges;
      return solution(agent);
    };
    const failure = await this.arena
      .attempt(task, solve, contestant.conditionsOf?.(name))
      .then(() => undefined, String);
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
