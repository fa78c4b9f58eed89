import type { JSX } from "preact";
import type { Preview } from "../src/service/transport/protocol";

export function TargetPreview({ preview: { app, title, image } }: { preview: Preview }): JSX.Element {
  return (
    <section aria-labelledby="preview">
      <div class="heading">
        <h2 id="preview">Preview</h2>
      </div>
      {image ? (
        <figure>
          <img src={`data:${image.mimeType};base64,${image.data}`} alt={`The window of ${app?.name ?? "the app"}`} />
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
    </section>
  );
}
