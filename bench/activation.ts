import { Editor } from "../test/editor/harness/editor";
import { command } from "../test/editor/harness/workbench";
import type { TestDesktop } from "../test/support/desktop";

/** Loading the code plus calling `activate`, as the editor's own "Running Extensions" page gives it. */
async function reported(window: Editor): Promise<number> {
  await command(window, "workbench.action.showRuntimeExtensions");
  const row = window.page.locator(".runtime-extensions-editor .monaco-list-row", { hasText: "Deskhand" });
  const text = await row.locator(".activation-time").innerText();
  const ms = text.match(/(\d+)\s*ms/)?.[1];
  if (!ms) throw new Error(`The editor gives no activation time, but "${text}".`);
  return Number(ms);
}

/** Each round opens a window, and so a new extension host. The editor's first window is not counted. */
export async function activationTimes({ session }: TestDesktop, rounds: number): Promise<number[]> {
  await using editor = await Editor.start(session);
  await editor.closeWindow();
  const samples: number[] = [];
  while (samples.length < rounds) {
    const window = await editor.openWindow();
    samples.push(await reported(window));
    await window.closeWindow();
  }
  return samples;
}
