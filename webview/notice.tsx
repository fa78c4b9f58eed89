import type { JSX } from "preact";

export function Notice({ severity, text }: { severity: "warning" | "error"; text: string }): JSX.Element {
  return (
    <p class={`notice ${severity}`} role="alert">
      <vscode-icon name={severity} />
      <span>{text}</span>
    </p>
  );
}
