import { ROLES, type Role } from "../../backends/backend";
import { DeskhandError } from "../../errors";
import { quote } from "../../quote";
import { addressOf } from "./address";
import type { Element } from "./element";

/** What other platforms and the web call our roles. */
const ROLE_SYNONYMS: Record<string, Role[]> = {
  pushbutton: ["button"],
  button: ["button", "togglebutton"],
  switch: ["togglebutton", "checkbox"],
  radiobutton: ["radio"],
  entry: ["textbox"],
  edit: ["textbox"],
  input: ["textbox"],
  textfield: ["textbox"],
  textarea: ["textbox"],
  searchbox: ["textbox"],
  label: ["text"],
  statictext: ["text"],
  select: ["combobox"],
  dropdown: ["combobox"],
  listbox: ["list"],
  pagetab: ["tab"],
  row: ["cell", "listitem", "treeitem"],
  gridcell: ["cell"],
  grid: ["table", "sheet"],
  img: ["image"],
};

export function parseRole(text: string): Role[] {
  const name = text.toLowerCase().replace(/[\s_-]/g, "");
  const roles = Object.hasOwn(ROLE_SYNONYMS, name) ? ROLE_SYNONYMS[name] : ROLES.filter((role) => role === name);
  if (roles?.length) return roles;
  throw new DeskhandError("bad_args", `${quote(text)} is not a role. Use one of: ${ROLES.join(", ")}.`);
}

/** A name without the differences that people and models leave out: case, spacing, a final colon or ellipsis. */
export function plain(name: string): string {
  const text = name.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
  return text.replace(/ ?(\.\.\.|:)$/, "") || text;
}

export interface Description {
  name?: string;
  role?: string;
}

function withRole(elements: Element[], role: string | undefined): Element[] {
  const roles = role === undefined ? undefined : parseRole(role);
  return elements.filter((element) => !element.folded && (!roles || roles.includes(element.role)));
}

/** The elements that a step may mean: those with exactly that name, or else those whose name holds it. */
export function matchName(elements: Element[], { name, role }: Description): { matches: Element[]; exact: boolean } {
  const candidates = withRole(elements, role);
  if (name === undefined) return { matches: candidates, exact: true };
  const wanted = name.split(" > ").map(plain).join(" > ");
  const namesOf = (element: Element): string[] =>
    element.path?.length
      ? [element.name, [...element.path, element.name].map(plain).join(" > ")]
      : [element.name || ((element.cell || element.role === "combobox") && element.value) || ""];
  const tests: ((element: Element) => boolean)[] = [
    (element) => element.parent?.role === "sheet" && isAt(element, wanted),
    (element) => namesOf(element).some((each) => plain(each) === wanted),
    (element) => isAt(element, wanted),
  ];
  for (const test of tests) {
    const matches = candidates.filter(test);
    const toTheLetter = matches.filter((element) => element.name === name);
    if (matches.length > 0) return { matches: toTheLetter.length > 0 ? toTheLetter : matches, exact: true };
  }
  return { matches: candidates.filter((element) => plain(namesOf(element)[0] ?? "").includes(wanted)), exact: false };
}

function isAt({ cell }: Element, address: string): boolean {
  return cell !== undefined && addressOf(cell).toLowerCase() === address;
}

/** The elements whose name, menu path, value or hint holds every word of the query. Exact names come first. */
export function search(elements: Element[], query: string | undefined, role: string | undefined): Element[] {
  const wanted = plain(query ?? "");
  const words = wanted.split(" ");
  const found = withRole(elements, role).flatMap((element) => {
    const text = plain([...(element.path ?? []), element.name, element.value ?? "", element.hint ?? ""].join(" "));
    if (!isAt(element, wanted) && !words.every((word) => text.includes(word))) return [];
    return [{ element, rank: plain(element.name) === wanted && wanted ? 0 : text.includes(wanted) ? 1 : 2 }];
  });
  return found.sort((a, b) => a.rank - b.rank).map(({ element }) => element);
}
