import * as vscode from "vscode";

/** Loads the panel into `webview`. It may run and read its own bundle, show inline images, and nothing else. */
export function loadPage(webview: vscode.Webview, extension: vscode.Uri): void {
  const root = vscode.Uri.joinPath(extension, "dist", "webview");
  const url = (file: string): vscode.Uri => webview.asWebviewUri(vscode.Uri.joinPath(root, file));
  const nonce = crypto.randomUUID();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [root] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
    <title>Deskhand</title>
    <link rel="stylesheet" href="${url("codicon.css")}" id="vscode-codicon-stylesheet">
    <link rel="stylesheet" href="${url("main.css")}">
  </head>
  <body><script nonce="${nonce}" src="${url("main.js")}"></script></body>
</html>`;
}
