import type { TestDesktop } from "../../../test/support/desktop";
import { McpClient } from "../../../test/support/mcp-client";
import { succeeded } from "../../../test/support/results";
import type { Entry } from "../../tasks/runner";
import { PEER_ENV, peerCommands } from "../install";
import { ScriptingAgent } from "./background/agent";
import { APP_TAKES_FOCUS, BACKGROUND_SOLUTIONS } from "./background/solutions/all";
import { CuaAgent } from "./foreground/agent";
import { FOREGROUND_SOLUTIONS } from "./foreground/solutions/all";

export const CUA_IN_BACKGROUND: Entry<ScriptingAgent> = {
  Agent: ScriptingAgent,
  solutions: BACKGROUND_SOLUTIONS,
  conditionsOf: (task) => ({ appTakesFocus: APP_TAKES_FOCUS.includes(task) }),
};

export const CUA_IN_FOREGROUND: Entry<CuaAgent> = {
  Agent: CuaAgent,
  solutions: FOREGROUND_SOLUTIONS,
  conditionsOf: () => ({ foreground: true }),
};

/** Starts cua-driver's server, which then serves every task. */
export async function startCua({ session }: TestDesktop): Promise<McpClient> {
  const client = await McpClient.start(peerCommands()["cua-driver"], { ...session.env, ...PEER_ENV });
  try {
    // No task should pay for the animation of its cursor.
    await succeeded(client.call("set_agent_cursor_enabled", { session: "implicit-direct", enabled: false }));
  } catch (error) {
    await client.close();
    throw error;
  }
  return client;
}
