import { diffLines } from "../observation/diff";
import type { Element } from "../observation/element";
import { type Line, toLines } from "../observation/lines";
import type { Snapshot, View } from "../observation/snapshot";

/** Whether anything differs that could be the app's answer to input aimed at `aim`. */
export function reacted(before: Snapshot, after: Snapshot, aim?: Element): boolean {
  const pid = before.views[0]?.info.pid;
  const windowsOf = ({ windows }: Snapshot): string =>
    JSON.stringify(
      windows
        .flatMap(({ id, pid: own, title, bounds }) =>
          own === pid ? [`${id} ${title} ${bounds.width} ${bounds.height}`] : [],
        )
        .sort(),
    );
  if (windowsOf(before) !== windowsOf(after)) return true;
  return after.views.some((view) => {
    const earlier = before.views.find(({ info }) => info.id === view.info.id);
    if (!earlier) return true;
    // A window names its focused element only once it has the keys, so the first sight of one is no news.
    const focusKnown = earlier.elements?.some(({ states }) => states.includes("focused")) ?? false;
    const lines = (each: View): Line[] => comparableLines(each, (element) => focusKnown || element.id === aim?.id);
    return diffLines(lines(earlier), lines(view)).length > 0;
  });
}

/** With geometry, so that scrolling counts. Without progress bars, which move by themselves. */
function comparableLines({ elements = [] }: View, focusCounts: (element: Element) => boolean): Line[] {
  const kept = elements
    .filter(({ role }) => role !== "progressbar")
    .map((element) =>
      focusCounts(element) ? element : { ...element, states: element.states.filter((state) => state !== "focused") },
    );
  return toLines(kept, { geometry: true });
}
