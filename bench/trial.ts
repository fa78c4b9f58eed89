import type { TestDesktop } from "../test/support/desktop";
import type { McpClient } from "../test/support/mcp-client";
import type { ToolResult } from "../test/support/results";
import { until } from "../test/support/until";
import { calm } from "./proc";

export type Contender = "Deskhand" | "cua-driver" | "computer-use-mcp";

export type TimedCall = () => Promise<ToolResult>;

/** A contender's way to do a job. What it does before it hands over the call, such as finding a ref, is not timed. */
export type Route = (client: McpClient) => TimedCall | Promise<TimedCall>;

/** One job, on an app that has just been put into a new state. */
export interface Trial {
  routes: { Deskhand: Route } & Partial<Record<Contender, Route>>;
  /** What a witness finds wrong, as words that follow the contender's name. Asked after the clock stops. */
  fault(result: ToolResult, contender: Contender): string | undefined | Promise<string | undefined>;
}

/** Open apps, and the trials on them. No two turns have the same number. */
export interface Scene extends AsyncDisposable {
  trial(turn: number): Promise<Trial>;
}

export type OpenScene = (desktop: TestDesktop) => Promise<Scene>;

export interface Outcome {
  ms: number;
  fault?: string;
}

/** How long after an answer its effect may take to reach a witness. */
const EFFECT_MS = 5_000;

export function calling(tool: string, args: object = {}): Route {
  return (client) => () => client.call(tool, args);
}

/** The scene of one app, which it closes. */
export function sceneOf<App extends AsyncDisposable>(
  open: (desktop: TestDesktop) => Promise<App>,
  trial: (app: App, turn: number, desktop: TestDesktop) => Promise<Trial>,
): OpenScene {
  return async (desktop) => {
    const app = await open(desktop);
    return { trial: (turn) => trial(app, turn, desktop), [Symbol.asyncDispose]: () => app[Symbol.asyncDispose]() };
  };
}

export function comesTrue(probe: () => boolean | Promise<boolean>): Promise<boolean> {
  return until("an effect", probe, EFFECT_MS).catch(() => false);
}

/** Undefined when the contender has no route. A peer's fault is reported; Deskhand's throws. */
export async function attempt(
  desktop: TestDesktop,
  { routes, fault }: Trial,
  contender: Contender,
  client: McpClient,
): Promise<Outcome | undefined> {
  const call = await routes[contender]?.(client);
  if (!call) return undefined;
  await calm(desktop);
  const start = performance.now();
  const result = await call();
  const ms = performance.now() - start;
  const found = result.isError
    ? `failed (${result.text.split("\n")[0]?.slice(0, 60)})`
    : await fault(result, contender);
  if (found && contender === "Deskhand") throw new Error(`Deskhand ${found}. It answered:\n${result.text}`);
  return { ms, fault: found };
}
