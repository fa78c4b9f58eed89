import type { JSX } from "preact";
import type { Mode } from "../src/service/transport/protocol";
import { send } from "./host";
import { Section } from "./section";

const MODES: { mode: Mode; label: string; hint: string }[] = [
  { mode: "read_only", label: "Read only", hint: "Agents may look at apps, but not operate them." },
  { mode: "ask", label: "Ask for each app", hint: "Deskhand asks before an agent first uses an app." },
  { mode: "allow_all", label: "Allow all but excluded", hint: "Agents may use every app that is not excluded." },
];

export function ModeChoice({ mode: current }: { mode: Mode }): JSX.Element {
  // The mark moves only once the service has changed the mode, which the person may yet decline.
  const choose = (event: Event, mode: Mode): void => {
    event.preventDefault();
    send({ type: "setMode", mode });
  };
  return (
    <Section id="mode" title="Mode">
      <div role="radiogroup" aria-labelledby="mode">
        {MODES.map(({ mode, label }) => (
          <label key={mode}>
            <input type="radio" name="mode" checked={mode === current} onClick={(event) => choose(event, mode)} />
            {label}
          </label>
        ))}
      </div>
      <p class="muted">{MODES.find(({ mode }) => mode === current)?.hint}</p>
    </Section>
  );
}
