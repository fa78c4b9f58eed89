import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { CuaDriver } from "@trycua/cua-driver";

/** npm has cua-driver's SDK and not its server. This passes MCP through to the SDK, and adds nothing. */
const driver = CuaDriver.create({ embedded: true, claudeCodeCompatibility: false });
const server = new Server({ name: "cua-driver", version: "0" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, async () => JSON.parse(await driver.listToolsJson()));
server.setRequestHandler(CallToolRequestSchema, async ({ params }) =>
  JSON.parse((await driver.callTool(params.name, JSON.stringify(params.arguments ?? {}))).rawJson),
);
process.stdin.once("end", () => process.exit());
await server.connect(new StdioServerTransport());
