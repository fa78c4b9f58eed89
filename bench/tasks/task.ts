import type { Workspace } from "./workspace";

/** What a set-up task asks for, and how to tell that it was done. Nothing here knows which tool will do it. */
export interface Assignment {
  /** In a user's words. */
  goal: string;
  /** Reads the end state from somewhere that the tool has no part in. It may throw while that is not there yet. */
  witness(): Promise<unknown>;
  expected: unknown;
}

/** Puts apps and files into their starting state. */
export type Task = (workspace: Workspace) => Promise<Assignment>;

/** Tasks by name. */
export type Tasks = Record<string, Task>;
