import type { ErrorCode } from "../errors";

export const EXIT = { ok: 0, failed: 1, usage: 2, refused: 3, unavailable: 4 } as const;

const BY_CODE: Partial<Record<ErrorCode, number>> = {
  bad_args: EXIT.usage,
  too_large: EXIT.usage,
  needs_user: EXIT.refused,
  denied: EXIT.refused,
  excluded: EXIT.refused,
  not_granted: EXIT.refused,
  paused: EXIT.refused,
  stopped: EXIT.refused,
  no_desktop: EXIT.unavailable,
  permission_missing: EXIT.unavailable,
  policy_unreadable: EXIT.unavailable,
  version_mismatch: EXIT.unavailable,
};

export function exitCodeOf(code: ErrorCode | undefined): number {
  return code === undefined ? EXIT.ok : (BY_CODE[code] ?? EXIT.failed);
}
