import * as vscode from "vscode";
import type { Hold } from "../state/hold";
import { PANEL_ID } from "./panel/panel";
import { reportFailure } from "./report-failure";
import type { ServiceLink } from "./service-link";

export function registerCommands(link: ServiceLink): vscode.Disposable {
  const setHold = (hold: Hold) => (): Promise<void> => reportFailure(link.client.request("hold", { hold }));
  return vscode.Disposable.from(
    vscode.commands.registerCommand("deskhand.pause", setHold("paused")),
    vscode.commands.registerCommand("deskhand.resume", setHold("running")),
    vscode.commands.registerCommand("deskhand.stop", setHold("stopped")),
    vscode.commands.registerCommand("deskhand.showPanel", () => vscode.commands.executeCommand(`${PANEL_ID}.focus`)),
  );
}
