// The entry point stoa-ecs/react: the world's stores as hooks.
import {
  createContext,
  createElement,
  type ReactElement,
  type ReactNode,
  useContext,
  useMemo,
  useSyncExternalStore,
} from 'react';
// Only types come from the library, so these hooks serve stoa-ecs/external too.
import type { ErrorCode, Store, World } from './index.js';
import type { AnyComponent } from './schema/component.js';
import type { Entity, EntityRef, FrozenOf } from './schema/inference.js';
import type { ComponentRef, SchemaNamed } from './schema/names.js';
import type { ViewTerm } from './schema/terms.js';

const WorldContext = /* @__PURE__ */ createContext<World | undefined>(undefined);
const NONE = 0;
const NO_ENTITIES: readonly Entity[] = /* @__PURE__ */ Object.freeze([]);

function misuse(code: ErrorCode, message: string): Error {
  return Object.assign(new Error(message), { code });
}

/** The props of `WorldProvider`. */
export interface WorldProviderProps {
  /** The world that the hooks below it read. It is not disposed of with the provider. */
  world: World;
  /** The components that may use the hooks. */
  children?: ReactNode;
}

/** Gives a world to the hooks of the React components under it. */
export function WorldProvider({ world, children }: WorldProviderProps): ReactElement {
  if (typeof (world as Partial<World> | undefined)?.watch !== 'function') {
    throw misuse('ECS_SHAPE', 'WorldProvider needs a world from createWorld() as its world prop.');
  }
  return createElement(WorldContext.Provider, { value: world }, children);
}

/** The world of the nearest `WorldProvider`. With none, it throws. */
export function useWorld<Known extends AnyComponent = AnyComponent>(): World<Known> {
  const world = useContext(WorldContext);
  if (world) return world as World<Known>;
  throw misuse(
    'ECS_STATE',
    'This hook has no world. Render it inside <WorldProvider world={world}>.',
  );
}

const subscribeToNothing = () => () => undefined;

function byName(_: string, value: unknown): unknown {
  return typeof value === 'function' ? value.name : value;
}

/**
 * Keeps the store while its subject has the same names. In a hot reload, a component renders once
 * more with its old descriptors, which the world would refuse.
 */
function useStore<Value>(
  subject: unknown,
  watch: (world: World) => Store<Value>,
  empty: Value,
): Value {
  const world = useWorld();
  const { get, subscribe } = useMemo(
    // A tree often renders once more after its world has been disposed of.
    () => (world.disposed ? { get: () => empty, subscribe: subscribeToNothing } : watch(world)),
    [world, JSON.stringify(subject, byName)],
  );
  return useSyncExternalStore(subscribe, get, get);
}

/** An entity's value, frozen; `undefined` if it holds none, is dead or is not given. */
export function useComponent<const Ref extends ComponentRef>(
  entity: EntityRef | null | undefined,
  component: Ref,
): FrozenOf<SchemaNamed<AnyComponent, Ref>> | undefined {
  return useStore(
    [entity, component],
    (world) => world.watch(entity ?? NONE, component),
    undefined,
  );
}

/** A resource, frozen; `undefined` while it is not set. */
export function useResource<const Ref extends ComponentRef>(
  component: Ref,
): FrozenOf<SchemaNamed<AnyComponent, Ref>> | undefined {
  return useStore(component, (world) => world.watchResource(component), undefined);
}

/** The entities that match some terms, in slot order. A change of their values renders nothing. */
export function useView(...terms: ViewTerm[]): readonly Entity[] {
  return useStore(terms, (world) => world.view(...terms).watch(), NO_ENTITIES);
}

/** How many entities match some terms. It copies no handles. */
export function useCount(...terms: ViewTerm[]): number {
  return useStore(terms, (world) => world.view(...terms).watchCount(), 0);
}

/** An entity's children, in the order they were attached; none if it is dead or is not given. */
export function useChildren(entity: EntityRef | null | undefined): readonly Entity[] {
  return useStore(entity, (world) => world.watchChildren(entity ?? NONE), NO_ENTITIES);
}
