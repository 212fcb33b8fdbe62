import { join } from "node:path";
import { rmSync } from "node:fs";
import { draftOf } from "../../../wasm/index_file.ts";
import { giveWay } from "../../home/erasing.ts";
import { waitForLock } from "../../home/lock.ts";
import type { Store } from "../../home/store.ts";
import { indexLabel, indexPath, readSavedIndex, removeSavedIndex } from "./saved_index.ts";
import { loadGraph } from "./vector_search.ts";
import { removalsAfter, vectorSpace } from "./vector_table.ts";

/** Saves the index file without the vectors that have left SQLite, if it has any. It waits for another saver. */
export async function eraseRemovedVectors(store: Store, folder: string): Promise<void> {
  Deno.mkdirSync(folder, { recursive: true });
  using _lock = await waitForLock(join(folder, "save.lock"));
  rmSync(draftOf(indexPath(folder)), { force: true });
  const space = vectorSpace(store);
  if (!space) return removeSavedIndex(folder);
  const holdsAny = readSavedIndex(
    store,
    folder,
    space,
    ({ header }, removal) => removalsAfter(store, removal).some(({ passage }) => passage <= header.lastId),
  );
  if (!holdsAny) return;
  const { index, removal } = loadGraph(store, folder, space);
  await giveWay();
  const removals = removalsAfter(store, removal);
  for (const { passage } of removals) index.delete(passage);
  index.save(indexPath(folder), indexLabel(space, removals.at(-1)?.position ?? removal));
}
