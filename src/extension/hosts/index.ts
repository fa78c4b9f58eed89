import * as vscode from "vscode";
import { refreshLauncher } from "../../hosts/launcher";
import { HOSTS, type Host } from "../../hosts/table";
import { reportFailure } from "../report-failure";
import { cursorMcp, registerWithCursor } from "./cursor";

/** This editor, if its agent sees neither language model tools nor MCP definitions. Kiro has both APIs, idle. */
function thisEditor(): Host | undefined {
  if (cursorMcp()) return HOSTS.cursor;
  return [HOSTS.cursor, HOSTS.kiro, HOSTS.windsurf].find(({ title }) => vscode.env.appName.startsWith(title));
}

/** Whether the tools reach this editor's agent through `registerHosts`, and so must not be offered a second way. */
export function hostOffersOwnRoute(): boolean {
  return thisEditor() !== undefined;
}

export function registerHosts(context: vscode.ExtensionContext, dist: string): vscode.Disposable {
  let registration: vscode.Disposable | undefined;
  let disposed = false;

  async function start(): Promise<void> {
    if (!vscode.workspace.isTrusted) return;
    refreshLauncher(process.env, dist);
    const editor = thisEditor();
    if (!editor) return;
    const { isSetUp, offerSetup } = await import("./dialogs");
    // With an entry in its file as well, Cursor would list each tool twice.
    if (disposed || isSetUp(editor)) return;
    const mcp = cursorMcp();
    if (mcp) registration = registerWithCursor(mcp, dist);
    else await offerSetup(editor, context.globalState, dist);
  }

  void reportFailure(start());
  return vscode.Disposable.from(
    vscode.commands.registerCommand("deskhand.setupHost", () =>
      reportFailure(import("./dialogs").then(({ pickHost }) => pickHost(dist))),
    ),
    vscode.workspace.onDidGrantWorkspaceTrust(() => reportFailure(start())),
    new vscode.Disposable(() => {
      disposed = true;
      registration?.dispose();
    }),
  );
}
