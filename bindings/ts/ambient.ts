// `import 'stoa-ecs/ambient'` defines a global `ecs`: the verbs of the system that is running.
// The bundle leaves this import as it is, so that both entry points throw the same class.
import { EcsError } from './index.js';
import type { AnyComponent } from './schema/component.js';
import { running } from './features/systems/running.js';
import type { Verbs } from './operations/verb-types.js';

/**
 * Add a `components` member to this interface to type the names that the global `ecs` takes:
 * `declare module 'stoa-ecs/ambient' { interface Ambient { components: typeof Pose | typeof Imu } }`
 */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface Ambient {}

type AmbientComponents = Ambient extends { components: infer Known extends AnyComponent }
  ? Known
  : AnyComponent;

declare global {
  /** The verbs of the system that is running. Outside a run they throw `ECS_STATE`. */
  var ecs: Verbs<AmbientComponents>;
}

function current(): Verbs {
  if (running.ecs) return running.ecs;
  throw new EcsError(
    'ECS_STATE',
    "The global ecs works only while a system runs. Elsewhere, use the world's verbs.",
  );
}

const verbs: Verbs = {
  query: (...given) => current().query(...given),
  first: (...given) => current().first(...given),
  get: (...given) => current().get(...given),
  set: (...given) => {
    current().set(...given);
  },
};

globalThis.ecs = Object.freeze(verbs);
