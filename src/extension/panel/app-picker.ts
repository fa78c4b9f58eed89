import * as vscode from "vscode";
import type { Standing } from "../../service/transport/protocol";
import { plainText } from "../plain-text";
import type { ServiceLink } from "../service-link";

/** Lets the person choose a running app to allow or exclude. */
export async function pickApp(link: ServiceLink, standing: Exclude<Standing, "ask">): Promise<void> {
  const running = await link.client.request("runningApps", {});
  const listed = new Set(link.state.service?.[standing].map(({ id }) => id));
  const items = running
    .filter(({ id }) => !listed.has(id))
    .map((app) => ({ app, label: plainText(app.name), description: plainText(app.id) }));
  if (items.length === 0) {
    void vscode.window.showInformationMessage("Deskhand sees no running app to add. Open the app, then try again.");
    return;
  }
  const picked = await vscode.window.showQuickPick(items, {
    placeHolder: standing === "allowed" ? "Choose an app that agents may use" : "Choose an app to keep agents out of",
    matchOnDescription: true,
  });
  if (picked) await link.client.request("setStanding", { app: picked.app, standing });
}
