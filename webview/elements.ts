import "@vscode-elements/elements/dist/vscode-button/index.js";
import "@vscode-elements/elements/dist/vscode-icon/index.js";
import "@vscode-elements/elements/dist/vscode-toolbar-button/index.js";
import type { VscodeButton, VscodeIcon, VscodeToolbarButton } from "@vscode-elements/elements";
import type { HTMLAttributes } from "preact";

type Props<Element extends HTMLElement, Own extends keyof Element> = HTMLAttributes<Element> &
  Partial<Pick<Element, Own>>;

declare module "preact" {
  namespace JSX {
    interface IntrinsicElements {
      "vscode-button": Props<VscodeButton, "icon" | "secondary" | "block" | "disabled">;
      "vscode-icon": Props<VscodeIcon, "name" | "size" | "spin">;
      "vscode-toolbar-button": Props<VscodeToolbarButton, "icon" | "label">;
    }
  }
}
