import { contest, type Row } from "../peers/contest";
import { scoreboard } from "../peers/scoreboard";
import type { OpenApp } from "../scenes/apps";
import { observing } from "../scenes/observing";
import { windowShot } from "../scenes/screenshots";
import { clickingDigit, clickingMaximize, openBaobab, openGalculator, openSpeedCrunch } from "../scenes/untuned-apps";
import { type Suite, selected } from "../suite";
import type { OpenScene } from "../trial";

function rowsOf(app: string, open: OpenApp, clicking: OpenScene): Row[] {
  return [
    { name: `${app}: observe`, open: observing(open), target: { "cua-driver": 5 } },
    { name: `${app}: screenshot, native`, open: windowShot(open), target: { "cua-driver": 2 } },
    { name: `${app}: screenshot, wasm`, open: windowShot(open), build: "wasm", target: { "cua-driver": 2 } },
    { name: `${app}: click`, open: clicking, target: { "cua-driver": 5 } },
  ];
}

const ROWS: Row[] = [
  ...rowsOf("Galculator (GTK 3)", openGalculator, clickingDigit(openGalculator)),
  ...rowsOf("Baobab (GTK 4)", openBaobab, clickingMaximize),
  ...rowsOf("SpeedCrunch (Qt 5)", openSpeedCrunch, clickingDigit(openSpeedCrunch, "ctrl+a")),
];

export const untuned: Suite = {
  name: "untuned",
  title: "Side by side on apps that nothing is tuned to, in milliseconds",
  run: async (rounds, only) => scoreboard(await contest(selected(ROWS, only), rounds)),
};
