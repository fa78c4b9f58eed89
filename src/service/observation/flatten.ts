import type { Rect, Role, UiNode } from "../../backends/backend";
import { intersect } from "../../geometry";
import { type Element, MENUS } from "./element";
import { foldSecondMenuBar, foldSilent, joinRuns, mergeComposites, summarizeToolbars } from "./folding";
import {
  addMenuPaths,
  nameFromContent,
  nameFromHints,
  nameFromHolders,
  nameFromLabels,
  nameFromNeighbours,
} from "./naming";

const CLIPPING: ReadonlySet<Role> = new Set<Role>(["scrollarea", "document", "table", "sheet", "tree"]);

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
