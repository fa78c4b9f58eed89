import * as vscode from "vscode";
import { DeskhandError, hasCode } from "../errors";
import { log } from "./log";
import { plainText } from "./plain-text";

/** Awaits something that the person asked for, and tells them if it fails. Their own refusal is no failure. */
export async function reportFailure(work: Promise<unknown>): Promise<void> {
  try {
    await work;
  } catch (error) {
    if (hasCode(error, "denied", "cancelled")) return;
    const message = plainText(DeskhandError.from(error).message);
    log.error(message);
    void vscode.window.showErrorMessage(`Deskhand: ${message}`);
  }
}
