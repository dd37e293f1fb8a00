// The ids that tell worlds' handles apart.
import { MAX_SHARED_ID, MAX_WORLD_ID } from '../generated/exports.js';

const AUTOMATIC_IDS = MAX_WORLD_ID - MAX_SHARED_ID;
const idsInUse = new Set<number>();
const collected = new FinalizationRegistry<number>((id) => idsInUse.delete(id));
let idsOffered = 0;

/**
 * An id that no live world has. Ids are used in rotation, so the handles of a world that is gone
 * stay dead for thousands of worlds after it. If every id is taken, the oldest is shared.
 */
export function claimWorldId(owner: object): number {
  let id = 0;
  for (let tries = 0; tries <= AUTOMATIC_IDS; tries++) {
    id = MAX_SHARED_ID + 1 + (idsOffered++ % AUTOMATIC_IDS);
    if (!idsInUse.has(id)) break;
  }
  idsInUse.add(id);
  collected.register(owner, id, owner);
  return id;
}

/** Frees the id that `owner` claimed, without waiting for it to be collected. */
export function releaseWorldId(id: number, owner: object): void {
  if (collected.unregister(owner)) idsInUse.delete(id);
}
