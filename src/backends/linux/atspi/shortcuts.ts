/**
 * A menu item's accelerator from its key binding. GTK gives `mnemonic;path;accelerator`, with modifiers in angle
 * brackets; Qt gives the accelerator alone, as its menus show it, or else the mnemonic, which works only in the open menu.
 */
export function parseShortcut(binding: string): string | undefined {
  if (/^Alt\+.$/.test(binding)) return undefined;
  const accelerator = binding.includes(";") && !binding.endsWith("+;") ? (binding.split(";")[2] ?? "") : binding;
  return (
    accelerator
      .replace(/<(Primary|Control)>/g, "ctrl+")
      .replace(/<(\w+)>/g, "$1+")
      .toLowerCase() || undefined
  );
}
