import type { ComponentChildren, JSX } from "preact";
import type { FromPanel } from "../src/extension/messages";
import { send } from "./host";

interface Action {
  icon: string;
  label: string;
  message: FromPanel;
}

interface SectionProps {
  /** Also its class. */
  id: string;
  title: string;
  action?: Action;
  children: ComponentChildren;
}

export function Section({ id, title, action, children }: SectionProps): JSX.Element {
  return (
    <section class={id} aria-labelledby={id}>
      <div class="heading">
        <h2 id={id}>{title}</h2>
        {action && <IconButton {...action} />}
      </div>
      {children}
    </section>
  );
}

export function IconButton({ icon, label, message }: Action): JSX.Element {
  return <vscode-toolbar-button icon={icon} label={label} title={label} onClick={() => send(message)} />;
}

/** What is rarely wanted, behind one line. */
export function Fold({ summary, children }: { summary: string; children: ComponentChildren }): JSX.Element {
  return (
    <details>
      <summary>
        <vscode-icon class="chevron" name="chevron-right" />
        {summary}
      </summary>
      {children}
    </details>
  );
}
