import * as vscode from "vscode";
import { DeskhandError, hasCode } from "../errors";
import { plainText } from "./plain-text";

/** Awaits something that the person asked for, and tells them if it fails. Their own refusal is no failure. */
export async function reportFailure(work: Promise<unknown>): Promise<void> {
  try {
    await work;
  } catch (error) {
    if (hasCode(error, "denied", "cancelled")) return;
    void vscode.window.showErrorMessage(plainText(`Deskhand: ${DeskhandError.from(error).message}`));
  }
}
