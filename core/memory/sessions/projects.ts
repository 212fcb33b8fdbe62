/** The project that a session was about, by its folder's full path. */
import { normalize } from "node:path";
import type { Store } from "../../home/store.ts";

/** One spelling for a folder, with or without its last slash. */
export function projectPath(path: string): string {
  return normalize(path.trim()).replace(/(?<=.)[/\\]$/, "");
}

/** Ties a conversation's thread to a project. Its session log takes the project from it. */
export function setProject(store: Store, thread: number, path: string): void {
  store.run("INSERT OR REPLACE INTO session_projects VALUES (?, ?)", thread, projectPath(path));
}

export function projectOf(store: Store, thread: number): string | undefined {
  return store.value("SELECT project FROM session_projects WHERE thread = ?", thread);
}
