import { DeskhandError } from "../../../errors";
import { quote } from "../../../quote";
import type { Element } from "../../observation/elements";
import { matchName } from "../../observation/search";
import { elementsOf } from "../../observation/snapshot";
import type { Batch, Receipt } from "../batch";
import { tap } from "../keys";
import { label, onlyOne } from "../locate";
import { isOnScreen } from "../reveal";
import type { Step } from "../step";
import { sendClick } from "./pointer";

const OPENING_MS = 1_500;
const LISTED_ITEMS = 40;

/** Runs a menu item without opening its menus where the toolkit allows that, and else by opening them in turn. */
export async function menu(batch: Batch, step: Step): Promise<Receipt> {
  const path = (step.path ?? []).flatMap((part) => part.split(" > "));
  const [first = "", ...rest] = path;
  const onScreen = elementsOf(batch.snapshot).filter(isOnScreen);
  const menus = onScreen.filter((element) => element.path);
  // A button that opens a menu counts as one, for apps with no menu bar.
  const buttons = onScreen.filter(({ role }) => role === "button" || role === "togglebutton");
  const top = pick(
    batch,
    matchName(menus, { name: first }).matches.length > 0 || !matchName(buttons, { name: first }).exact
      ? menus
      : buttons,
    first,
  );
  const closed = await findClosed(batch, top, rest);
  if (closed) return run(batch, closed);
  let opened = 0;
  try {
    let item = top;
    for (const name of rest) {
      const before = new Set(elementsOf(batch.snapshot).map(({ id }) => id));
      const fresh = (): Element[] =>
        elementsOf(batch.snapshot).filter((each) => !each.folded && each.role !== "popup" && !before.has(each.id));
      await sendClick(batch, { window: batch.window(item.window), element: item });
      if (await batch.settle(() => fresh().length > 0, OPENING_MS)) opened++;
      item = pick(batch, fresh(), name);
    }
    return await run(batch, item);
  } catch (error) {
    for (; opened > 0 && !batch.stage.signal.aborted; opened--)
      await batch.attempt(() => batch.send(batch.window(), tap("escape")));
    throw error;
  }
}

/** Some apps fill a menu, or enable its items, only as it opens. So only a usable item counts as found here. */
async function findClosed(batch: Batch, top: Element, names: string[]): Promise<Element | undefined> {
  if (names.length === 0 || !top.path) return names.length === 0 ? top : undefined;
  const items = await batch.stage.reader.subtree(top, batch.stage.signal);
  const { matches, exact } = matchName(items, { name: [top.name, ...names].join(" > ") });
  const [item] = matches;
  return exact && matches.length === 1 && !item?.states.includes("disabled") ? item : undefined;
}

function pick(batch: Batch, items: Element[], name: string): Element {
  const { matches } = matchName(items, { name });
  if (matches.length === 0) {
    const names = items.slice(0, LISTED_ITEMS).map((item) => quote(item.name, 60));
    const advice =
      names.length > 0 ? `There are: ${names.join(", ")}.` : "No menu is on screen: use a shortcut, or click.";
    throw new DeskhandError("not_found", `There is no menu item ${quote(name)}. ${advice}`);
  }
  const item = onlyOne(batch, matches, { name });
  if (!item.states.includes("disabled")) return item;
  throw new DeskhandError("disabled", `${label(batch, item)} cannot be used now. Do first what enables it.`);
}

function run(batch: Batch, element: Element): Promise<Receipt> {
  return batch.attempt(() => sendClick(batch, { window: batch.window(element.window), element }), { element });
}
