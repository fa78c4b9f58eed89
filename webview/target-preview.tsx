import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Preview } from "../src/service/transport/protocol";
import { Section } from "./section";

type Cursor = NonNullable<Preview["cursor"]>;

export function TargetPreview({ preview: { app, title, image, cursor } }: { preview: Preview }): JSX.Element {
  return (
    <Section id="preview" title="Preview">
      {image ? (
        <figure>
          <div class="picture">
            <img src={`data:${image.mimeType};base64,${image.data}`} alt={`The window of ${app?.name ?? "the app"}`} />
            {cursor && <AgentCursor cursor={cursor} />}
          </div>
          <figcaption class="line" title={title}>
            {app?.name} <span class="muted">{title}</span>
          </figcaption>
        </figure>
      ) : (
        <p class="placeholder muted">
          <vscode-icon name="window" size={24} />
          The app that an agent uses shows here.
        </p>
      )}
    </Section>
  );
}

function AgentCursor({ cursor }: { cursor: Cursor }): JSX.Element {
  // The ring stays where the last action was while the pointer moves on. A new key starts its animation again.
  const acted = useMemo(() => cursor, [cursor.actions]);
  return (
    <>
      {acted.actions > 0 && <span key={acted.actions} class="ring" style={placeOf(acted)} />}
      <svg class="cursor" style={placeOf(cursor)} viewBox="0 0 12 18" role="img" aria-label="The agent's pointer">
        <path d="M0 0v15l4-3.5 2.7 6 2.3-1-2.7-6H12z" />
      </svg>
    </>
  );
}

function placeOf({ x, y }: Cursor): { left: string; top: string } {
  return { left: `${x * 100}%`, top: `${y * 100}%` };
}
