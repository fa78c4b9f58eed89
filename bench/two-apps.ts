import { type OpenFile, TestDesktop } from "../test/support/desktop";

/** The titles of the two apps' windows. */
export const SMALL_WINDOW = "note.txt";
export const LARGE_WINDOW = "gtk3-widget-factory";

/** A 1920x1080 private desktop with a small app and a large one. */
export class TwoApps implements AsyncDisposable {
  private constructor(
    readonly desktop: TestDesktop,
    /** Open in Mousepad. */
    readonly file: OpenFile,
  ) {}

  static async start(): Promise<TwoApps> {
    const desktop = await TestDesktop.start({ width: 1920, height: 1080 });
    await desktop.open(["gtk3-widget-factory"], LARGE_WINDOW);
    return new TwoApps(desktop, await desktop.openMousepad("A short note.", SMALL_WINDOW));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.desktop.close();
  }
}
