import type { Role, UiNode, WindowInfo } from "../../src/backends/backend";
import { DeskhandError } from "../../src/errors";
import type { Element } from "../../src/service/observation/element";
import { toElements } from "../../src/service/observation/flatten";

export function node(role: Role, name: string, more: Partial<UiNode> = {}): UiNode {
  return { id: `${role} ${name}`, role, name, states: [], children: [], ...more };
}

export function elementsIn(...children: UiNode[]): Element[] {
  return toElements(node("window", "", { children }), "window");
}

export function windowOf(app: string, more: Partial<WindowInfo> = {}): WindowInfo {
  const flags = { modal: false, active: false, underPointer: false, minimized: false, maximized: false };
  const bounds = { x: 0, y: 0, width: 640, height: 480 };
  return { id: app, pid: 1, app: { id: app, name: app }, title: `${app} title`, bounds, ...flags, ...more };
}

/** The `code: message` that `work` fails with, or `ok`. Any other exception is passed on. */
export function outcomeOf(work: () => unknown): string {
  try {
    work();
    return "ok";
  } catch (error) {
    if (error instanceof DeskhandError) return String(error);
    throw error;
  }
}
