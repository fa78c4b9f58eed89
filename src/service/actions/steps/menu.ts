import { DeskhandError, hasCode } from "../../../errors";
import { quote } from "../../../quote";
import { closest, type Element } from "../../observation/element";
import { matchName } from "../../observation/search";
import { elementsOf } from "../../observation/snapshot";
import { attempt } from "../attempt";
import type { Batch, Receipt } from "../batch";
import { ofName } from "../consequences";
import { tap } from "../keys";
import { label, onlyOne } from "../locate";
import { isOnScreen } from "../reveal";
import { settle } from "../settle";
import type { Step } from "../step";
import { clickSpot, press, reach, sendClick } from "./pointer";

const OPENING_MS = 1_500;
const LISTED_ITEMS = 40;

export function inClosedMenu(element: Element): boolean {
  return Boolean(element.path?.length) && !isOnScreen(element);
}

/** A click on an item of a closed menu means that item's path. */
export async function click(batch: Batch, step: Step): Promise<Receipt> {
  const spot = await reach(batch, step);
  const { element } = spot;
  return element && inClosedMenu(element)
    ? runMenuPath(batch, [...(element.path ?? []), element.name])
    : clickSpot(batch, step, spot);
}

export function menu(batch: Batch, step: Step): Promise<Receipt> {
  return runMenuPath(
    batch,
    (step.path ?? []).flatMap((part) => part.split(" > ")),
  );
}

/** Runs a menu item without opening its menus where the toolkit allows that, and else by opening them in turn. */
export async function runMenuPath(batch: Batch, [first = "", ...rest]: string[]): Promise<Receipt> {
  const inPopup = (element: Element): boolean =>
    isOnScreen(element) &&
    Boolean(element.path && (element.path.length > 0 || closest(element, ({ role }) => role === "popup")));
  const open = elementsOf(batch.snapshot).filter(inPopup);
  // A menu that is open would take the clicks that are meant for another.
  if (open.length > 0 && matchName(open, { name: first }).matches.length === 0)
    await attempt(batch, () => batch.send(batch.window(), tap("escape")));
  const start = batch.snapshot;
  const onScreen = elementsOf(start).filter(isOnScreen);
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
  // Asked before any menu opens, since the person's click on the answer would close it.
  await batch.clear(batch.window(top.window), ofName(closed?.name ?? rest.at(-1) ?? ""));
  const pressed = async (lastResort: boolean): Promise<Receipt | undefined> =>
    closed && (await press(batch, closed, lastResort))
      ? attempt(batch, async () => "accessibility", { element: closed, since: start })
      : undefined;
  const unopened = await pressed(false);
  if (unopened) return unopened;
  let opened = 0;
  try {
    let item = top;
    for (const name of rest) {
      const before = new Set(elementsOf(batch.snapshot).map(({ id }) => id));
      const fresh = (): Element[] =>
        elementsOf(batch.snapshot).filter((each) => !each.folded && each.role !== "popup" && !before.has(each.id));
      await sendClick(batch, { window: batch.window(item.window), element: item }, { real: true });
      if (await settle(batch, () => fresh().length > 0, OPENING_MS)) opened++;
      item = pick(batch, fresh(), name);
    }
    const element = item;
    // The menus' own opening and closing is no effect of the item.
    return await attempt(batch, () => sendClick(batch, { window: batch.window(element.window), element }), {
      element,
      since: start,
    });
  } catch (error) {
    const forced = hasCode(error, "needs_foreground") && (await pressed(true));
    if (forced) return forced;
    for (; opened > 0 && !batch.stage.signal.aborted; opened--)
      await attempt(batch, () => batch.send(batch.window(), tap("escape")));
    throw error;
  }
}

/** Some apps fill a menu, or enable its items, only as it opens. So only a usable item counts as found here. */
async function findClosed(batch: Batch, top: Element, names: string[]): Promise<Element | undefined> {
  if (names.length === 0 || !top.path) return undefined;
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
