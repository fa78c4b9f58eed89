import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { TestDesktop } from "../../test/support/desktop";
import { openChromium, type WebPage } from "../../test/support/toolkit-apps";
import { until } from "../../test/support/until";
import { cuaFind, cuaWindow } from "../peers/cua-routes";
import { calling, type OpenScene, sceneOf } from "../trial";
import { observation } from "./observing";

const ID = "chromium";
const PUBLISHED = fileURLToPath(new URL("fixtures/published.py", import.meta.url));
const PUBLISH_TIMEOUT_MS = 120_000;

interface Report {
  visible: string[];
  near: string;
  /** The name of a link near the end. */
  far: string;
}

function opener(count: number, perParagraph: number): (desktop: TestDesktop) => Promise<WebPage> {
  return async (desktop) => {
    const html = await readFile(new URL("fixtures/links.html", import.meta.url), "utf8");
    const bounds = { x: 0, y: 0, width: 1920, height: 1080 };
    return openChromium(desktop, html.replace("<title>Links", `<title>${count} links by ${perParagraph}`), { bounds });
  };
}

/** Has the page rename one link in view and one far below. */
async function renamed(page: WebPage, { session }: TestDesktop): Promise<Report> {
  const earlier = page.reports.length;
  page.tell();
  const report = await until("the page's report", () => page.reports[earlier] as Report | undefined);
  // Chromium holds changes back from its tree for a while, and no contender can know of them before.
  await promisify(execFile)("/usr/bin/python3", [PUBLISHED, report.near], {
    env: session.env,
    timeout: PUBLISH_TIMEOUT_MS,
  });
  return report;
}

export function observingLinks(count: number, perParagraph = count): OpenScene {
  return sceneOf(opener(count, perParagraph), async (page, _turn, desktop) =>
    observation(desktop, { ...page, id: ID }, (await renamed(page, desktop)).visible, "visible links"),
  );
}

export function findingLink(count: number, perParagraph = count): OpenScene {
  return sceneOf(opener(count, perParagraph), async (page, _turn, desktop) => {
    const { far } = await renamed(page, desktop);
    return {
      routes: {
        Deskhand: calling("computer_observe", { app: ID, query: far }),
        "cua-driver": cuaFind(await cuaWindow(desktop, page.title), far),
      },
      // With the role, since an answer may repeat the query.
      fault: ({ text }) => (text.includes(`link "${far}"`) ? undefined : "did not find it"),
    };
  });
}
