// The relations that these tests share.
import { createWorld, relation, t } from 'stoa-ecs';
import { Frozen, Health, Position } from '../support.js';

export const Targets = relation('Targets', undefined, { exclusive: true });
export const Follows = relation('Follows', { gap: t.f32(2) }, { exclusive: true });
export const Holds = relation('Holds', { count: t.u16(1) });
export const Likes = relation('Likes');
export const OwnedBy = relation('OwnedBy', undefined, {
  exclusive: true,
  onTargetDespawn: 'despawn',
});
export const Needs = relation('Needs', t.string, { onTargetDespawn: 'despawn' });

/** A world that knows them, and some entities in it. */
export function makeWorld(count = 4, options = {}) {
  const relations = [Targets, Follows, Holds, Likes, OwnedBy, Needs];
  const world = createWorld({ components: [Position, Health, Frozen, ...relations], ...options });
  return [world, ...world.spawnBatch(count, Position)];
}
