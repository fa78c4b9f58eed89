import { backendContract } from "../contract/backend-contract";
import { TestDesktop } from "../support/desktop";
import type { Form } from "../support/form";

backendContract("X11", async () => {
  const desktop = await TestDesktop.start();
  return {
    client: await desktop.deskhand().mcp("--allow", "*"),
    witness: desktop.x11,
    openForm: (identity) => desktop.openForm(identity),
    installForm: (identity) => desktop.installForm(identity),
    closeForm: (form) => desktop.closeForm(form as Form),
    close: () => desktop.close(),
  };
});
