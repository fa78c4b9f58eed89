import { expect, test } from "vitest";
import { PrivateDesktop } from "../../src/desktop/private-desktop";
import { Editor } from "./harness/editor";
import { deskhandProcesses } from "./harness/witnesses";
import { command, configure, invokeTool, panel, panelButton } from "./harness/workbench";

test("an untrusted workspace gets no tools, and the panel still manages apps", async () => {
  await using desktop = await PrivateDesktop.start();
  await using editor = await Editor.start(desktop, { trusted: false });
  expect(await editor.run((vscode) => vscode.workspace.isTrusted)).toBe(false);
  await expect(invokeTool(editor, "computer_status", {})).rejects.toThrow(/computer_status/);

  await configure(editor, "deskhand.toolInterface", "mcp");
  await editor.run((vscode) =>
    vscode.commands.executeCommand("workbench.mcp.startServer", "*", { waitForLiveTools: true }),
  );
  expect(await deskhandProcesses(desktop)).toEqual([]);

  await command(editor, "deskhand.showPanel");
  await panel(editor).getByText("This workspace is not trusted").waitFor();
  await panelButton(editor, "Manage apps").click();
  await panelButton(editor, "Exclude an app").waitFor();
  expect((await deskhandProcesses(desktop)).join()).toContain("service.js");
});
