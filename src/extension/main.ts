import type * as vscode from "vscode";
import { registerCommands } from "./commands";
import { Panel } from "./panel/panel";
import { notifyOfPrompts } from "./prompt-notifications";
import { ServiceLink } from "./service-link";
import { showStatusBar } from "./status-bar";
import { offerTools } from "./tools/offer";

export function activate(context: vscode.ExtensionContext): void {
  const link = new ServiceLink(context.asAbsolutePath("dist"));
  const panel = new Panel(context.extensionUri, link);
  context.subscriptions.push(
    offerTools(context, link.client),
    registerCommands(link),
    showStatusBar(link),
    notifyOfPrompts(link, panel),
    panel,
    link,
  );
}
