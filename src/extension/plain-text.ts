const ZERO_WIDTH_SPACE = "\u200b";

/**
 * Makes text from an app or a client show as it is. Notifications turn `[a](command:b)` into a link that runs a
 * command, and the status bar and pickers turn `$(a)` into an icon.
 */
export function plainText(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]+/gu, " ").replace(/(?<=[\]$])\(/g, `${ZERO_WIDTH_SPACE}(`);
}
