/** Spaces at both ends, letters off the US layout, a character beyond 16 bits, and markup. */
export const AWKWARD_TEXT = "  Grüße, 世界 🐳 <a&b> ";
