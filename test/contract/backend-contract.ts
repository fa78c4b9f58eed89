import { describe } from "vitest";
import { clicking } from "./clicking";
import type { Harness } from "./harness";
import { observing } from "./observing";
import { Scene } from "./scene";
import { screenshots } from "./screenshots";
import { typing } from "./typing";
import { values } from "./values";
import { waiting } from "./waiting";
import { windows } from "./windows";

/** What every backend must do. Nothing in this folder knows a platform or a toolkit. */
export function backendContract(backend: string, start: () => Promise<Harness>): void {
  describe(`the ${backend} backend`, () => {
    const scene = new Scene(start);
    for (const part of [observing, screenshots, clicking, typing, values, waiting, windows]) {
      describe(part.name, () => part(scene));
    }
  });
}
