import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { ToolImage } from "../src/service/transport/protocol";
import { stateFolder } from "../src/state/paths";
import { Editor } from "../test/editor/harness/editor";
import type { Deskhand } from "../test/support/deskhand";
import type { TestDesktop } from "../test/support/desktop";
import type { Caller, ToolResult } from "../test/support/results";

export interface TimedResult extends ToolResult {
  /** From asking to having the whole result, on the caller's side. */
  ms: number;
}

export interface Connection extends Caller, AsyncDisposable {
  call(tool: string, args?: object): Promise<TimedResult>;
}

/** A way to reach the tools, with every app allowed. */
export interface Interface {
  name: string;
  /** A tool that is not ours and does nothing, whose time is the host's own. */
  emptyTool?: string;
  connect(desktop: TestDesktop): Promise<Connection>;
}

function timed(deskhand: Deskhand, caller: Caller): Connection {
  return {
    async call(tool, args = {}) {
      const start = performance.now();
      const result = await caller.call(tool, args);
      return { ...result, ms: performance.now() - start };
    },
    [Symbol.asyncDispose]: () => deskhand.close(),
  };
}

const library: Interface = {
  name: "Library",
  async connect(desktop) {
    const deskhand = desktop.deskhand();
    return timed(deskhand, deskhand.library({ allow: ["*", "clipboard"] }));
  },
};

const mcp: Interface = {
  name: "MCP",
  async connect(desktop) {
    const deskhand = desktop.deskhand();
    return timed(deskhand, await deskhand.mcp("--allow", "*,clipboard"));
  },
};

const cli: Interface = {
  name: "CLI",
  async connect(desktop) {
    const deskhand = desktop.deskhand();
    const call: Caller["call"] = async (tool, args) =>
      JSON.parse(
        (await deskhand.cli(["call", tool, "-", "--json", "--allow", "*,clipboard"], JSON.stringify(args))).stdout,
      );
    return timed(deskhand, { call });
  },
};

const languageModelTools: Interface = {
  name: "LM tools",
  emptyTool: "probe_nothing",
  async connect({ session }) {
    const folder = stateFolder(session.env);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await writeFile(
      join(folder, "policy.json"),
      JSON.stringify({ version: 1, mode: "allow_all", apps: [{ id: "clipboard", standing: "allowed" }] }),
    );
    const editor = await Editor.start(session);
    await editor.run((vscode) => {
      const invoke = (): InstanceType<typeof vscode.LanguageModelToolResult> =>
        new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart("")]);
      vscode.lm.registerTool("probe_nothing", { prepareInvocation: () => ({ invocationMessage: "Nothing" }), invoke });
    }, undefined);

    return {
      // The clock runs in the extension host, so that the harness's own messages are not counted.
      call: (tool, input = {}) =>
        editor.run(
          async (vscode, { tool, input }) => {
            const start = performance.now();
            const { content } = await vscode.lm.invokeTool(tool, { input, toolInvocationToken: undefined });
            const ms = performance.now() - start;
            const parts = content as { value?: string; mimeType?: ToolImage["mimeType"]; data?: Uint8Array }[];
            const text = parts.map(({ value }) => value ?? "").join("");
            const images = parts.flatMap(({ mimeType, data }) =>
              mimeType && data ? { mimeType, data: Buffer.from(data).toString("base64") } : [],
            );
            // This interface has no flag for a failure. The case's witness catches one.
            return { ms, text, images, isError: false };
          },
          { tool, input },
        ),
      [Symbol.asyncDispose]: () => editor.close(),
    };
  },
};

export const INTERFACES: Interface[] = [library, mcp, languageModelTools, cli];
