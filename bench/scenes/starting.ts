import { join } from "node:path";
import { ListToolsResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { DIST } from "../../test/support/deskhand";
import { McpClient } from "../../test/support/mcp-client";
import { PEER_ENV, peerCommands } from "../peers/install";
import type { Contender, OpenScene, Route } from "../trial";

const KNOWN_TOOL: Record<Contender, string> = {
  Deskhand: "computer_act",
  "cua-driver": "run_steps",
  "computer-use-mcp": "computer",
};

/** A new server in each turn, with no service of Deskhand's to find. */
export const starting: OpenScene = async (desktop) => {
  const peers = peerCommands();
  const deskhand = desktop.deskhand();
  let started: McpClient | undefined;
  const start =
    (command: string[]): Route =>
    () =>
    async () => {
      started = await McpClient.start(command, { ...deskhand.env, ...PEER_ENV });
      // `listTools` would also compile each output schema, which is the client's work and falls on cua-driver alone.
      const { tools } = await started.sdk.request({ method: "tools/list" }, ListToolsResultSchema);
      return { text: tools.map(({ name }) => name).join(" "), isError: false, images: [] };
    };
  return {
    trial: async () => ({
      routes: {
        Deskhand: start([process.execPath, join(DIST, "cli.js"), "mcp"]),
        "cua-driver": start(peers["cua-driver"]),
        "computer-use-mcp": start(peers["computer-use-mcp"]),
      },
      async fault({ text }, contender) {
        await started?.close();
        return text.split(" ").includes(KNOWN_TOOL[contender]) ? undefined : "did not list its tools";
      },
    }),
    [Symbol.asyncDispose]: () => deskhand.close(),
  };
};
