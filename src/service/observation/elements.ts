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
  /** For a toolbar, how many of its buttons a whole snapshot leaves out. Those are marked `minor`. */
  summarizes?: number;
  minor?: boolean;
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
  "togglebutton",
  "tooltip",
  "treeitem",
]);
const ALWAYS_SHOWN: ReadonlySet<Role> = new Set<Role>(["table", "sheet", "tree", "popup", "progressbar"]);
const NEVER_SHOWN: ReadonlySet<Role> = new Set<Role>([
  "separator",
  "scrollbar",
  "menubar",
  "window",
  "tablist",
  "row",
  "scrollarea",
]);
const CLIPPING: ReadonlySet<Role> = new Set<Role>(["scrollarea", "document", "table", "sheet", "tree"]);
const MENUS: ReadonlySet<Role> = new Set<Role>(["menu", "menuitem"]);

/** Trees come from other programs, so their depth is not to be trusted. */
const DEEPEST = 200;

const PASSES = [
  nameFromHints.bind(null, "button"),
  nameFromContent,
  joinRuns,
  mergeComposites,
  foldSecondMenuBar,
  nameFromLabels,
  foldSilent,
  nameFromNeighbours,
  nameFromHints.bind(null, undefined),
  nameFromHolders,
  addMenuPaths,
  summarizeToolbars,
];

/** A window's tree as a list in reading order, named and folded. */
export function toElements(root: UiNode, window: string): Element[] {
  const elements = flatten(root, window);
  for (const pass of PASSES) pass(elements);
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
    const text = element.role === "image" ? element.name.replace(ICON_SUFFIX, "") : element.name;
    if (owner.hint && owner.name === owner.hint.trim() && element.role === "text" && element.name)
      owner.name = element.name;
    else if (unnamed.has(owner) && text && !(owner.name && text !== element.name))
      owner.name = `${owner.name} ${text}`.trim();
    if (nestedCell && element.states.includes("checked")) owner.states = [...owner.states, "checked"];
    element.folded = (owner.name || (owner.value ?? "")).includes(element.name);
  }
}

const ICON_SUFFIX = /-symbolic$/;

/** A browser gives each change of style in a sentence its own node. */
function joinRuns(elements: Element[]): void {
  let run: Element | undefined;
  for (const element of elements) {
    const isRun = element.role === "text" && !element.folded && element.parent?.role === "group";
    const adjoins =
      run?.bounds &&
      element.bounds &&
      Math.abs(element.bounds.x - run.bounds.x - run.bounds.width) <= 1 &&
      Math.abs(element.bounds.y - run.bounds.y) <= 2;
    if (
      isRun &&
      run &&
      run.parent === element.parent &&
      adjoins &&
      closest(element, ({ role }) => role === "document")
    ) {
      run.name = `${run.name} ${element.name}`.trim();
      run.bounds = run.bounds && element.bounds && { ...run.bounds, width: run.bounds.width + element.bounds.width };
      element.folded = true;
    } else run = isRun ? element : undefined;
  }
}

/** Toolkits build some controls of others: a combo box of a field and a button, a menu button of a toggle. */
function mergeComposites(elements: Element[]): void {
  for (const element of elements) {
    const outer = closest(element.parent, ({ role }) => role !== "group");
    if (outer?.role === "combobox" && element.role !== "option") {
      element.folded = true;
      if (element.role !== "textbox") continue;
      Object.assign(outer, {
        value: element.value,
        hint: outer.hint ?? element.hint,
        name: outer.name || element.name,
      });
      if (element.states.includes("focused")) outer.states = [...outer.states, "focused"];
    } else if (outer?.role === "button" && (element.role === "button" || element.role === "togglebutton")) {
      element.name ||= outer.name;
      outer.folded = true;
    } else if (outer?.role === "listitem" && CONTROLS.has(element.role) && !/\p{L}/u.test(outer.name))
      outer.folded = true;
  }
}

/** LibreOffice keeps its own menu bar in the tree, unseen, beside the toolkit's. */
function foldSecondMenuBar(elements: Element[]): void {
  const bars = elements.filter(({ role }) => role === "menubar");
  const titles = bars.map((bar) => elements.flatMap(({ parent, name }) => (parent === bar ? [name] : [])).join());
  const repeats = new Set(bars.filter((_, index) => titles.indexOf(titles[index] ?? "") < index));
  for (const element of repeats.size > 0 ? elements : [])
    if (closest(element, (each) => repeats.has(each))) element.folded = true;
}

/** With more toolbar buttons than this, a window's snapshot would be mostly those. */
const MANY_BUTTONS = 40;
const FEW_BUTTONS = 5;

function summarizeToolbars(elements: Element[]): void {
  const buttons = elements.flatMap((element) => {
    const idle =
      (element.role === "button" || element.role === "togglebutton") &&
      !element.folded &&
      !element.states.includes("checked");
    const toolbar = idle ? closest(element, ({ role }) => role === "toolbar") : undefined;
    return toolbar ? [{ element, toolbar }] : [];
  });
  for (const { element, toolbar } of buttons.length > MANY_BUTTONS ? buttons : []) {
    if (buttons.filter((each) => each.toolbar === toolbar).length <= FEW_BUTTONS) continue;
    element.minor = true;
    Object.assign(toolbar, { folded: false, summarizes: (toolbar.summarizes ?? 0) + 1 });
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

/** A named group or toolbar that is nothing but a frame around its first control gives that its name. */
function nameFromHolders(elements: Element[]): void {
  const held = new Map<Element, Element[]>();
  for (const element of elements) {
    const holder =
      CONTROLS.has(element.role) &&
      !element.folded &&
      closest(element.parent, ({ role, name }) => role !== "group" || name !== "");
    if (holder && (holder.role === "group" || holder.role === "toolbar"))
      held.get(holder)?.push(element) ?? held.set(holder, [element]);
  }
  for (const [holder, controls] of held) {
    const control = controls.find(({ role }) => role === "textbox") ?? controls[0];
    if (!control || controls.length > 2 || controls.some(({ name }) => name) || control.states.includes("multiline"))
      continue;
    control.name = holder.name;
    for (const other of [holder, ...controls]) other.folded = other !== control;
  }
}

/** How many texts on each side of a field, in reading order, may be its label. */
const NEIGHBOURHOOD = 12;
const LABEL_LENGTH = 60;

/** A field takes the text that stands just left of it or just above it, unless another control is in between. */
function nameFromNeighbours(elements: Element[]): void {
  const placed = elements.filter(
    ({ role, clipped, folded }) => clipped && !folded && (role === "text" || CONTROLS.has(role) || FIELDS.has(role)),
  );
  const taken = new Set<Element>();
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
  if (
    middle >= field.y &&
    middle <= field.y + field.height &&
    field.height <= 8 * label.height &&
    left >= -2 &&
    left <= 25 * label.height
  )
    return left;
  const above = field.y - (label.y + label.height);
  const aligned = Math.abs(label.x - field.x) <= label.height;
  return aligned && above >= -2 && above <= label.height ? 10_000 + above : undefined;
}

function nameFromHints(only: Role | undefined, elements: Element[]): void {
  for (const element of elements) {
    if (!element.name && element.hint && (only ? element.role === only : CONTROLS.has(element.role)))
      element.name = element.hint.trim();
  }
}

/** Wrappers, decoration, and containers that only repeat their parent. */
function foldSilent(elements: Element[]): void {
  for (const element of elements) {
    const { role, name, value, parent, states } = element;
    const decoration = (role === "image" && ICON_SUFFIX.test(name)) || (role === "tab" && !name);
    // Some toolkits put a menu inside each menu.
    const innerMenu =
      role === "menu" && (!name || (parent !== undefined && MENUS.has(parent.role) && parent.name === name));
    if (NEVER_SHOWN.has(role) || decoration || innerMenu) element.folded = true;
    else if (!CONTROLS.has(role) && !ALWAYS_SHOWN.has(role) && !element.cell) {
      const repeats =
        name ===
        closest(parent, (ancestor) => ancestor.name !== "" && (!ancestor.folded || ancestor.role === "window"))?.name;
      element.folded ||= (!name || repeats) && !value && (role === "group" || !states.includes("focused"));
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
