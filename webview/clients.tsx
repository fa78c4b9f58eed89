import type { JSX } from "preact";
import { Section } from "./section";

export function Clients({ names }: { names: string[] }): JSX.Element {
  return (
    <Section id="clients" title="Connected clients">
      <ul>
        {[...new Set(names)].map((name) => {
          const connections = names.filter((other) => other === name).length;
          return (
            <li key={name}>
              <vscode-icon name="plug" />
              <span class="line" title={name}>
                {name}
              </span>
              {connections > 1 && <span class="muted">× {connections}</span>}
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
