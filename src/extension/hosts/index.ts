import * as vscode from "vscode";

export function hostOffersOwnRoute(): boolean {
  return "cursor" in vscode || /kiro|windsurf/i.test(vscode.env.appName);
}

export function registerHosts(_context: vscode.ExtensionContext, _dist: string): vscode.Disposable {
  return vscode.Disposable.from();
}
