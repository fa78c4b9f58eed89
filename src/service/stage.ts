import { LIMITS } from "../limits";
import { quote } from "../quote";
import type { Stage } from "./actions/batch";
import { begin } from "./actions/settle";
import type { Watch } from "./actions/watcher";
import type { CallContext, Target } from "./call-context";
import { windowPoint } from "./observation/images";
import { isLoading, type Scope, type Snapshot } from "./observation/snapshot";

/** A snapshot of the target, once it has finished loading or has had its time to. */
export async function look(context: CallContext, target: Target, scope: Scope): Promise<Snapshot> {
  const { desk, signal } = context;
  const snapshot = await desk.reader.read(target.ids, scope, signal);
  if (!isLoading(snapshot)) return snapshot;
  using watch = desk.watcher.begin();
  await using batch = await begin(await stageFor(context, target, watch));
  return scope === "visible" ? batch.snapshot : await batch.read(scope);
}

/** Ties a batch of steps to one call's client, target and gate. */
export async function stageFor(context: CallContext, scope: Target, watch: Watch, foreground = false): Promise<Stage> {
  const { desk, gate, session, signal } = context;
  return {
    backend: desk.backend,
    reader: desk.reader,
    seat: desk.seat,
    watch,
    refs: session.viewer.refs,
    signal,
    targets: scope.ids,
    keyboard: session.keyboard,
    foreground,
    primaryModifier: await desk.primaryModifier(signal),
    clearInput: (window) => context.clearInput(window),
    mapPoint(place, { views }) {
      const windows = views.map(({ info }) => info);
      const shot = session.images.find(place.image, [...scope.ids, ...windows.map(({ id }) => id)]);
      return windowPoint(shot, place, windows);
    },
    handOff: (request) =>
      gate.consent.confirm(
        {
          question: `${quote(session.name)} asks you to do this in ${quote(scope.window.app.name)}: ${quote(request, 500)}`,
          detail: "No input flows until you answer.",
          choices: [
            { answer: "once", label: "Done" },
            { answer: "decline", label: "Cancel" },
          ],
        },
        signal,
        LIMITS.waitMs,
      ),
  };
}
