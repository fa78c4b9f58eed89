import * as vscode from "vscode";
import { DeskhandError } from "../../errors";
import { configOf, setUpHost, thisAccount } from "../../hosts/setup";
import { HOSTS, type Host } from "../../hosts/table";
import { plainText } from "../plain-text";

const ADD = "Add";
const NO = "No";

/** A file that cannot be read counts as having no entry. Its fault is reported when the person asks for an edit. */
export function isSetUp(host: Host): boolean {
  try {
    return configOf(host, thisAccount()).hasEntry();
  } catch {
    return false;
  }
}

/** Asks before touching this editor's own config. Only a question that was closed unanswered comes again. */
export async function offerSetup(host: Host, answers: vscode.Memento, dist: string): Promise<void> {
  const key = `hosts.answered.${host.title}`;
  if (answers.get(key)) return;
  const { path } = configOf(host, thisAccount());
  const question = `Give ${host.title}'s agent the Deskhand tools? This adds an entry to ${path}.`;
  const answer = await vscode.window.showInformationMessage(plainText(question), ADD, NO);
  if (answer === ADD) apply(host, dist, false);
  if (answer) await answers.update(key, true);
}

export async function pickHost(dist: string): Promise<void> {
  if (!vscode.workspace.isTrusted) throw new DeskhandError("not_granted", "Trust this workspace to set up a host.");
  const hosts = Object.values(HOSTS).map((host: Host) => ({
    label: host.title,
    description: isSetUp(host) ? "set up" : undefined,
    host,
  }));
  const picked = await vscode.window.showQuickPick(hosts, { placeHolder: "Which host should get the Deskhand tools?" });
  if (!picked) return;
  const { host } = picked;
  if (!isSetUp(host)) return apply(host, dist, false);
  const actions = [
    { label: "Update", remove: false },
    { label: "Remove", remove: true },
  ];
  const action = await vscode.window.showQuickPick(actions, { placeHolder: `${host.title} already has Deskhand` });
  if (action) apply(host, dist, action.remove);
}

function apply(host: Host, dist: string, remove: boolean): void {
  const { summary } = setUpHost(host, thisAccount(), dist, { remove });
  void vscode.window.showInformationMessage(plainText(summary));
}
