// Random programs run on a world and on a plain model, which must agree throughout.
import { test } from 'node:test';
import fc from 'fast-check';
import { perform } from './operations.js';
import { program, VIEWS } from './programs.js';
import { Rig } from './rig.js';

const seed = Number(process.env.STOA_SEED ?? 1);
const numRuns = Number(process.env.STOA_RUNS ?? 300);

test('a world agrees with the model on queries, streams, events, readers and subscriptions', () => {
  const agrees = fc.property(program, (operations) => {
    const rig = new Rig();
    operations.forEach((operation, at) => {
      perform(rig, operation);
      // Views come in one by one, so that most are made after their entities.
      rig.compareAll(VIEWS.slice(0, at / 6));
    });
    for (const follower of rig.readers) rig.compareChanges(follower);
    for (const { stop } of rig.model.subscriptions) stop();
    rig.world.dispose();
  });
  fc.assert(agrees, { seed, numRuns, includeErrorInReport: true });
});
