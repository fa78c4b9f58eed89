import { contest, type Row } from "../peers/contest";
import { scoreboard } from "../peers/scoreboard";
import { openMousepad, openWidgetFactory } from "../scenes/apps";
import { clickingElement, clickingPoint, typing } from "../scenes/form";
import { findingLink, observingLinks } from "../scenes/links";
import { observing } from "../scenes/observing";
import { screenShot, windowShot } from "../scenes/screenshots";
import { observingSheet } from "../scenes/sheet";
import { starting } from "../scenes/starting";
import { listingWindows } from "../scenes/windows";
import { type Suite, selected } from "../suite";

const TYPING: Row["target"] = { "cua-driver": 0.25, "computer-use-mcp": 20 };

const ROWS: Row[] = [
  { name: "Full screenshot, native", open: screenShot, target: { "cua-driver": 8 } },
  { name: "Full screenshot, wasm", open: screenShot, build: "wasm", target: { "cua-driver": 4 } },
  { name: "Window screenshot, native", open: windowShot(openWidgetFactory), target: { "cua-driver": 2 } },
  { name: "Window screenshot, wasm", open: windowShot(openWidgetFactory), build: "wasm", target: { "cua-driver": 2 } },
  { name: "Observe the widget factory", open: observing(openWidgetFactory), target: { "cua-driver": 5 } },
  { name: "Observe Mousepad", open: observing(openMousepad), target: { "cua-driver": 5 } },
  { name: "Observe Calc", open: observingSheet(20, 5), target: { "cua-driver": 2 } },
  { name: "Observe a page of 2,000 links", open: observingLinks(2_000), target: { "cua-driver": 2 } },
  { name: "Find one link among 2,000", open: findingLink(2_000), target: { "cua-driver": 20 } },
  { name: "Click an element", open: clickingElement, target: { "cua-driver": 5 } },
  // No like job: the peers take the person's pointer and look at nothing, and we wait for a reaction that never comes.
  { name: "Click a point that does not react", open: clickingPoint, target: {} },
  { name: "Type 200 ASCII characters", open: typing("The quick brown fox, 42 times. ", 200), target: TYPING },
  { name: "Type 200 mixed characters", open: typing("Grüße, Übung, 世界. ", 200), target: TYPING },
  { name: "List 10 windows", open: listingWindows(10), target: { ms: 5 } },
  { name: "Start to `tools/list`", open: starting, target: { "cua-driver": 2 } },
];

export const peers: Suite = {
  name: "peers",
  title: "Side by side, in milliseconds. A ratio is cua-driver's time over ours; a second is computer-use-mcp's",
  run: async (rounds, only) => scoreboard(await contest(selected(ROWS, only), rounds)),
};
