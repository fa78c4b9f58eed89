import type { FrameLocator, Locator } from "playwright-core";
import type { Editor } from "./editor";

export const SOON = { timeout: 20_000 };

export function statusBar({ page }: Editor): Locator {
  return page.locator('[id="deskhand.deskhand.status"]');
}

export function panel({ page }: Editor): FrameLocator {
  return page.frameLocator('iframe.webview.ready[src*="deskhand.deskhand"]').frameLocator("#active-frame");
}

export function panelButton(editor: Editor, name: string): Locator {
  return panel(editor).getByRole("button", { name, exact: true });
}

export function region(editor: Editor, name: string): Locator {
  return panel(editor).getByRole("region", { name, exact: true });
}

export function dialogButton({ page }: Editor, name: string): Locator {
  return page.locator(".monaco-dialog-box").getByRole("button", { name, exact: true });
}

/** Stops and resumes, which ends all one-time consent. It leaves the panel open. */
export async function startAfresh(editor: Editor): Promise<void> {
  await command(editor, "deskhand.stop");
  await command(editor, "notifications.clearAll");
  await command(editor, "deskhand.showPanel");
  await panelButton(editor, "Resume").click();
  await statusBar(editor).getByText("idle").waitFor();
}

/** Runs a command as the person would, by its title. */
export async function fromPalette(editor: Editor, title: string): Promise<void> {
  await command(editor, "workbench.action.showCommands");
  await pick(editor, `>${title}`, title);
}

/** Types into the open picker, and clicks the first row that holds `row`. */
export async function pick({ page }: Editor, text: string, row = text): Promise<void> {
  await page.locator(".quick-input-box input").fill(text);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: row }).first().click();
}

export async function command(editor: Editor, id: string): Promise<void> {
  await editor.run(async (vscode, id) => void (await vscode.commands.executeCommand(id)), id);
}

export async function configure(editor: Editor, key: string, value: unknown): Promise<void> {
  await editor.run(
    (vscode, { key, value }) =>
      vscode.workspace.getConfiguration().update(key, value, vscode.ConfigurationTarget.Global),
    { key, value },
  );
}

/** Calls a tool as another extension would, with no chat, and returns its text. */
export function invokeTool(editor: Editor, name: string, input: object): Promise<string> {
  return editor.run(
    async (vscode, { name, input }) => {
      const { content } = await vscode.lm.invokeTool(name, { input, toolInvocationToken: undefined });
      return content.map((part) => (part instanceof vscode.LanguageModelTextPart ? part.value : "")).join("");
    },
    { name, input },
  );
}
