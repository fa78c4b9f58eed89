import type { TestDesktop } from "../../../test/support/desktop";
import { McpClient } from "../../../test/support/mcp-client";
import { succeeded } from "../../../test/support/results";
import type { Contestant } from "../../tasks/runner";
import { PEER_ENV, peerCommands } from "../install";
import { CuaAgent } from "./agent";
import { CUA_SOLUTIONS } from "./solutions/all";

/** Starts cua-driver's server, which then serves every task. */
export async function startCua({ session }: TestDesktop): Promise<Contestant<CuaAgent> & AsyncDisposable> {
  const client = await McpClient.start(peerCommands()["cua-driver"], { ...session.env, ...PEER_ENV });
  try {
    // No task should pay for the animation of its cursor.
    await succeeded(client.call("set_agent_cursor_enabled", { session: "implicit-direct", enabled: false }));
  } catch (error) {
    await client.close();
    throw error;
  }
  return {
    client,
    Agent: CuaAgent,
    solutions: CUA_SOLUTIONS,
    // Its raw input reaches a window in the background only through uinput.
    conditions: { foreground: true },
    [Symbol.asyncDispose]: () => client.close(),
  };
}
