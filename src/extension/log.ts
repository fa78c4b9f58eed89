import * as vscode from "vscode";
import { quote } from "../quote";
import type { ActivityEntry } from "../service/transport/protocol";
import type { DeskState } from "./messages";
import type { ServiceLink } from "./service-link";

export const log = vscode.window.createOutputChannel("Deskhand", { log: true });

/** Writes what agents do, and what goes wrong, to the output channel. Disposing of it closes the channel. */
export function keepLog(link: ServiceLink): vscode.Disposable {
  let last = link.state;
  return vscode.Disposable.from(
    link.onActivity((entries) => {
      for (const entry of entries) log.info(describe(entry));
    }),
    link.onState((state) => {
      const hold = state.service?.hold;
      if (hold && hold !== last.service?.hold) log.info(`Deskhand is ${hold}.`);
      if (last.service && !state.service) log.warn("The service has ended. The next call starts another.");
      const problem = problemOf(state);
      if (problem && problem !== problemOf(last)) log.error(problem);
      last = state;
    }),
    log,
  );
}

function problemOf({ problem, service }: DeskState): string | undefined {
  return problem ?? service?.policyError;
}

function describe({ client, action, subject, app, outcome, route }: ActivityEntry): string {
  // The action of a refused call is whatever the client gave as a tool's name.
  const verb = /^\w+$/.test(action) ? action : quote(action);
  const step = [quote(client), verb, subject, app && `in ${quote(app.name)}`].filter(Boolean).join(" ");
  return `${step}: ${outcome}${route ? ` (${route})` : ""}`;
}
