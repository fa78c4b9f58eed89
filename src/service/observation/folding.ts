import type { Role } from "../../backends/backend";
import { CONTROLS, closest, type Element, ICON_SUFFIX, MENUS } from "./element";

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

/** Wrappers, decoration, and containers that only repeat their parent. */
export function foldSilent(elements: Element[]): void {
  for (const element of elements) {
    const { role, name, value, parent, states } = element;
    const decoration = (role === "image" && ICON_SUFFIX.test(name)) || (role === "tab" && !name);
    // Some toolkits put a menu inside each menu.
    const innerMenu =
      role === "menu" && (!name || (parent !== undefined && MENUS.has(parent.role) && parent.name === name));
    if (NEVER_SHOWN.has(role) || decoration || innerMenu) element.folded = true;
    else if (!CONTROLS.has(role) && !ALWAYS_SHOWN.has(role) && !element.cell) {
      const repeats =
        role !== "heading" &&
        name ===
          closest(parent, (ancestor) => ancestor.name !== "" && (!ancestor.folded || ancestor.role === "window"))?.name;
      element.folded ||= (!name || repeats) && !value && (role === "group" || !states.includes("focused"));
    }
  }
}

/** A browser gives each change of style in a sentence its own node. */
export function joinRuns(elements: Element[]): void {
  let run: Element | undefined;
  for (const element of elements) {
    const isRun = element.role === "text" && !element.folded && element.parent?.role === "group";
    const adjoins =
      run?.bounds &&
      element.bounds &&
      Math.abs(element.bounds.x - run.bounds.x - run.bounds.width) <= 3 &&
      Math.abs(element.bounds.y - run.bounds.y) <= 2;
    if (
      isRun &&
      run &&
      run.parent === element.parent &&
      adjoins &&
      closest(element, ({ role }) => role === "document")
    ) {
      run.name = `${run.name}${/^[.,;:!?)]/.test(element.name) ? "" : " "}${element.name}`.trim();
      run.bounds = run.bounds && element.bounds && { ...run.bounds, width: run.bounds.width + element.bounds.width };
      element.folded = true;
    } else run = isRun ? element : undefined;
  }
}

/** Toolkits build some controls of others: a combo box of a field and a button, a menu button of a toggle. */
export function mergeComposites(elements: Element[]): void {
  for (const element of elements) {
    if (element.role === "combobox" && ICON_SUFFIX.test(element.name)) element.name = "";
    const outer = closest(element.parent, ({ role }) => role !== "group");
    if (outer?.role === "combobox" && element.role !== "option") {
      element.folded = true;
      if (element.role !== "textbox") continue;
      outer.states = [...outer.states, ...element.states.filter((state) => state === "editable")];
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
export function foldSecondMenuBar(elements: Element[]): void {
  const bars = elements.filter(({ role }) => role === "menubar");
  const titles = bars.map((bar) => elements.flatMap(({ parent, name }) => (parent === bar ? [name] : [])).join());
  const repeats = new Set(bars.filter((_, index) => titles.indexOf(titles[index] ?? "") < index));
  for (const element of repeats.size > 0 ? elements : [])
    if (closest(element, (each) => repeats.has(each))) element.folded = true;
}

/** With more toolbar buttons than this, a window's snapshot would be mostly those. */
const MANY_BUTTONS = 40;

const FEW_BUTTONS = 5;

export function summarizeToolbars(elements: Element[]): void {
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
