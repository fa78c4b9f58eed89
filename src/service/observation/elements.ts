import type { Rect, Role, UiNode } from "../../backends/backend";
import { intersect } from "../../geometry";

/** A node worth naming, with what its surroundings say about it. */
export interface Element extends Omit<UiNode, "children"> {
  window: string;
  parent?: Element;
  /** The names of the menus that lead to a menu item. */
  path?: string[];
  /** The part of `bounds` that the scroll areas around it let through. */
  clipped?: Rect;
  /** Its text already shows as the name of another element, or it says nothing. Steps can still reach it by ref. */
  folded?: boolean;
  /** It is marked focused because it was when its window last had the keys. */
  focusRemembered?: boolean;
}

export const CONTROLS: ReadonlySet<Role> = new Set<Role>([
  "button",
  "canvas",
  "checkbox",
  "combobox",
  "link",
  "menu",
  "menuitem",
  "option",
  "radio",
  "slider",
  "spinbutton",
  "tab",
  "terminal",
  "textbox",
  "togglebutton",
  "treeitem",
]);

/** Controls whose label usually stands beside them. */
const FIELDS: ReadonlySet<Role> = new Set<Role>([
  "textbox",
  "combobox",
  "spinbutton",
  "slider",
  "checkbox",
  "togglebutton",
  "progressbar",
]);
/** Elements whose name is the text inside them. */
const NAMED_BY_CONTENT: ReadonlySet<Role> = new Set<Role>([
  "button",
  "cell",
  "checkbox",
  "columnheader",
  "heading",
  "link",
  "listitem",
  "menuitem",
  "option",
  "radio",
  "status",
  "tab",
  "togglebutton",
  "tooltip",
  "treeitem",
]);
const ALWAYS_SHOWN: ReadonlySet<Role> = new Set<Role>(["table", "sheet", "tree", "popup", "progressbar", "dialog"]);
const NEVER_SHOWN: ReadonlySet<Role> = new Set<Role>(["separator", "scrollbar", "menubar", "window", "tablist", "row"]);
const CLIPPING: ReadonlySet<Role> = new Set<Role>(["scrollarea", "document", "table", "sheet", "tree"]);
const MENUS: ReadonlySet<Role> = new Set<Role>(["menu", "menuitem"]);

/** Trees come from other programs, so their depth is not to be trusted. */
const DEEPEST = 200;

/** A window's tree as a list in reading order, named and folded. */
export function toElements(root: UiNode, window: string): Element[] {
  const elements = flatten(root, window);
  for (const pass of [nameFromContent, nameFromLabels, nameFromNeighbours, nameFromHints, foldSilent, addMenuPaths])
    pass(elements);
  return elements;
}

function flatten(root: UiNode, window: string): Element[] {
  const elements: Element[] = [];
  const seen = new Set<string>();
  const visit = (
    { children, ...node }: UiNode,
    parent: Element | undefined,
    clip: Rect | undefined,
    depth: number,
  ): void => {
    if (seen.has(node.id) || depth > DEEPEST) return;
    seen.add(node.id);
    // Popups are windows of their own, which nothing around them clips.
    const frame = node.role === "popup" || MENUS.has(node.role) || node.role === "option" ? undefined : clip;
    const clipped = node.bounds && frame ? intersect(node.bounds, frame) : node.bounds;
    const scrolledAway = node.bounds && !clipped && children.length === 0 && !node.states.includes("offscreen");
    const states = scrolledAway ? [...node.states, "offscreen" as const] : node.states;
    const element: Element = { ...node, name: node.name.trim(), states, window, parent, clipped };
    elements.push(element);
    const inner = CLIPPING.has(node.role) ? (clipped ?? frame) : frame;
    for (const child of children) visit(child, element, inner, depth + 1);
  };
  visit(root, undefined, undefined, 0);
  return elements;
}

export function closest(element: Element | undefined, test: (candidate: Element) => boolean): Element | undefined {
  let current = element;
  while (current && !test(current)) current = current.parent;
  return current;
}

/** A button that holds an icon and a label is one element, named by the label. */
function nameFromContent(elements: Element[]): void {
  const unnamed = new Set(elements.filter(({ name, value }) => !name && !value));
  for (const element of elements) {
    const nestedCell = element.role === "cell" && !element.cell;
    if (element.role !== "text" && element.role !== "image" && !nestedCell) continue;
    const owner = closest(element.parent, ({ role, cell }) =>
      role === "cell" ? cell !== undefined : NAMED_BY_CONTENT.has(role),
    );
    if (!owner) continue;
    if (unnamed.has(owner) && element.name) owner.name = `${owner.name} ${element.name}`.trim();
    if (nestedCell && element.states.includes("checked")) owner.states = [...owner.states, "checked"];
    element.folded = (owner.name || (owner.value ?? "")).includes(element.name);
  }
}

function adopt(field: Element, label: Element): void {
  field.name ||= label.name.replace(/\s*:$/, "");
  if (label.role === "text" && label.name.startsWith(field.name)) label.folded = true;
}

function nameFromLabels(elements: Element[]): void {
  const byId = new Map(elements.map((element) => [element.id, element]));
  for (const element of elements) {
    const label = element.labelledBy ? byId.get(element.labelledBy) : undefined;
    if (label?.name) adopt(element, label);
  }
}

/** How many texts on each side of a field, in reading order, may be its label. */
const NEIGHBOURHOOD = 12;
const LABEL_LENGTH = 60;

/** A field takes the text that stands just left of it or just above it, unless another control is in between. */
function nameFromNeighbours(elements: Element[]): void {
  const placed = elements.filter(
    ({ role, clipped }) => clipped && (role === "text" || CONTROLS.has(role) || FIELDS.has(role)),
  );
  const taken = new Set(elements.filter(({ folded }) => folded));
  placed.forEach((field, index) => {
    if (!FIELDS.has(field.role) || !field.clipped) return;
    let best: { label: Element; gap: number } | undefined;
    for (const label of placed.slice(Math.max(0, index - NEIGHBOURHOOD), index + NEIGHBOURHOOD)) {
      const gap =
        label.clipped && label !== field && !taken.has(label) ? gapBetween(label.clipped, field.clipped) : undefined;
      if (gap !== undefined && (!best || gap < best.gap)) best = { label, gap };
    }
    if (best?.label.role !== "text" || !best.label.name || best.label.name.length > LABEL_LENGTH) return;
    if (field.name && field.name.replace(/\s*:$/, "") !== best.label.name.replace(/\s*:$/, "")) return;
    adopt(field, best.label);
    taken.add(best.label);
  });
}

/** Smaller is closer. Anything on the same line beats anything above. */
function gapBetween(label: Rect, field: Rect): number | undefined {
  const middle = label.y + label.height / 2;
  const left = field.x - (label.x + label.width);
  if (middle >= field.y && middle <= field.y + field.height && left >= -2 && left <= 25 * label.height) return left;
  const above = field.y - (label.y + label.height);
  const aligned = Math.abs(label.x - field.x) <= label.height;
  return aligned && above >= -2 && above <= label.height ? 10_000 + above : undefined;
}

function nameFromHints(elements: Element[]): void {
  for (const element of elements) {
    if (!element.name && element.hint && CONTROLS.has(element.role)) element.name = element.hint.trim();
  }
}

/** Wrappers, decoration, and containers that only repeat their parent. */
function foldSilent(elements: Element[]): void {
  for (const element of elements) {
    const { role, name, value, parent, states } = element;
    // Some toolkits put a button and a field inside each combo box, and a menu inside each menu.
    const part = parent?.role === "combobox" && role !== "option" && role !== "textbox";
    const innerMenu =
      role === "menu" && (!name || (parent !== undefined && MENUS.has(parent.role) && parent.name === name));
    if (NEVER_SHOWN.has(role) || part || innerMenu) element.folded = true;
    else if (!CONTROLS.has(role) && !ALWAYS_SHOWN.has(role) && !element.cell) {
      const repeats = name === closest(parent, (ancestor) => ancestor.name !== "" && !ancestor.folded)?.name;
      element.folded ||= (!name || repeats) && !value && !states.includes("focused");
    }
  }
}

function addMenuPaths(elements: Element[]): void {
  for (const element of elements) {
    if (!MENUS.has(element.role) || element.folded) continue;
    const above = closest(element.parent, ({ path }) => path !== undefined);
    element.path = above?.path ? [...above.path, above.name] : [];
  }
}

/** A cell's address as a spreadsheet writes it. */
export function addressOf({ row, column }: { row: number; column: number }): string {
  let letters = "";
  for (let rest = column + 1; rest > 0; rest = Math.floor((rest - 1) / 26)) {
    letters = String.fromCharCode(65 + ((rest - 1) % 26)) + letters;
  }
  return `${letters}${row + 1}`;
}

export function parseAddress(text: string): { row: number; column: number } | undefined {
  const [, letters, digits] = /^\s*\$?([a-z]{1,3})\$?([1-9]\d{0,6})\s*$/i.exec(text) ?? [];
  if (!letters || !digits) return undefined;
  const column = [...letters.toUpperCase()].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
  return { row: Number(digits) - 1, column };
}
