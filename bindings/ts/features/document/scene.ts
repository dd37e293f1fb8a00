// Scenes: entities to spawn as a unit, which belong to no world.
import { checkInteger } from '../../core/arguments.js';
import { describe, EcsError, wrongArgument } from '../../core/errors.js';
import { checkCount, checkExact } from '../../core/extra-arguments.js';
import * as abi from '../../generated/exports.js';
import type { Definition } from '../../schema/component.js';
import type { Entity, Json, ReadonlyJson } from '../../schema/inference.js';
import type { Parts } from '../../schema/names.js';
import { TypeNode } from '../../schema/node.js';
import { denormalize, Mode, normalize, setField } from '../../schema/normalize.js';
import { PrefabFetcher } from './nesting.js';
import type { Overrides } from './partial.js';
import { type Prefab, readPrefab } from './prefab.js';
import { type DocumentUrl, type Download, type LoadOptions, runLoad } from './read/download.js';
import { placeFetch, placeOfPrefab } from './read/place.js';
import { type DocumentData, parse, type Source, sourceOf, valueOf } from './read/source.js';
import { SceneEditor, type SceneEntity } from './scene-editor.js';
import type { Links } from './scene-hierarchy.js';
import { layOut } from './write/layout.js';

/** See `stoa_parsed`. */
interface Outline extends Links {
  name: string | null;
  properties: Record<string, Json> | null;
  prefabs: Record<string, string | object> | null;
  uses: string[];
  names: string[];
}

/** A scene as it was at one time. An edit leads to another, so templates can be kept by it. */
export class ParsedScene {
  readonly compact: Source;
  readonly outline: Outline;
  #numbers: Map<string, number> | undefined;

  constructor(text: Source) {
    const { compact, outline } = parse('scene', text);
    this.compact = compact;
    this.outline = valueOf(outline) as Outline;
  }

  /** What messages call a prefab that is written in the scene. */
  labelOf(name: string): string {
    return `${this.compact.label}, prefab ${describe(name)}`;
  }

  /** Such a prefab is read as a document of its own. This moves an error in one into the scene. */
  place(error: unknown): unknown {
    if (!(error instanceof EcsError)) return error;
    const names = Object.keys(this.outline.prefabs ?? {});
    const name = names.find((known) => this.labelOf(known) === error.document);
    if (name === undefined) return error;
    const { document, pointer } = placeOfPrefab(this.compact.label, name);
    return Object.assign(error, { document, pointer: pointer + (error.pointer ?? '') });
  }

  /** The number of the entity that has a name, or 0. */
  numberOf(name: string): number {
    this.#numbers ??= new Map(this.outline.names.map((known, at) => [known, at + 1]));
    return name === '' ? 0 : (this.#numbers.get(name) ?? 0);
  }
}

const ANY_JSON = new TypeNode(abi.KIND_JSON, null);

function copyOfJson(value: unknown, path: string): Json {
  return denormalize(ANY_JSON, normalize(ANY_JSON, value, Mode.Part, path)) as Json;
}

function checkString(name: string, value: unknown): void {
  if (typeof value !== 'string') throw wrongArgument(name, 'a string', value);
}

/** A level, a room or a squad. Spawn copies of it with `world.instantiate`. */
export class Scene {
  /** The scene's label; empty if it has none. */
  name: string;
  /** Free-form values for the game's own use. */
  readonly properties: Record<string, Json>;
  /** @internal Those written in the scene, and those that `loadScene` has fetched. */
  readonly prefabs = new Map<string, Prefab>();
  #parsed: ParsedScene;
  #editor: SceneEditor | undefined;
  #isEdited = false;

  /** @internal */
  constructor(text: Source) {
    this.#parsed = new ParsedScene(text);
    const { outline } = this.#parsed;
    this.name = outline.name ?? '';
    this.properties = outline.properties ?? {};
    for (const [name, prefab] of Object.entries(outline.prefabs ?? {})) {
      if (typeof prefab === 'string') continue;
      try {
        this.prefabs.set(name, readPrefab(sourceOf(prefab, this.#parsed.labelOf(name))));
      } catch (error) {
        throw this.#parsed.place(error);
      }
    }
  }

  /** @internal Tells it from plain data. */
  get [Symbol.toStringTag](): string {
    return 'Scene';
  }

  /** @internal */
  get parsed(): ParsedScene {
    if (this.#isEdited) {
      this.#parsed = new ParsedScene(sourceOf(this.#open().document, this.#parsed.compact.label));
      this.#isEdited = false;
    }
    return this.#parsed;
  }

  /** @internal The components of the parts that were added in code. */
  get definitions(): Iterable<Definition> {
    return this.#editor?.definitions ?? [];
  }

  /** The entities as the file has them, frozen. The first is number 1. */
  get entities(): readonly SceneEntity[] {
    return this.#open().frozenEntities;
  }

  #open(): SceneEditor {
    return (this.#editor ??= new SceneEditor(this.#parsed.compact, this.#parsed.outline));
  }

  #edit<Result>(change: (editor: SceneEditor) => Result): Result {
    const result = change(this.#open());
    this.#isEdited = true;
    return result;
  }

  /**
   * Appends an entity and returns its number. `name` is unique, or empty for none. The parts are
   * kept as a file holds them: transient ones are dropped, and a live handle becomes `NONE`.
   */
  addEntity(name: string, ...parts: Parts[]): number {
    return this.#edit((editor) => editor.add(name, null, parts));
  }

  /** Appends a copy of a prefab and returns its number. A part replaces a whole component of it. */
  addPrefab(name: string, prefabName: string, ...overrides: Overrides[]): number {
    if (typeof prefabName !== 'string' || prefabName === '') {
      throw wrongArgument("The prefab's name", 'the name that instantiate finds it by', prefabName);
    }
    return this.#edit((editor) => editor.add(name, prefabName, overrides));
  }

  /**
   * Makes one numbered entity the last child of another, or a root for 0. A cycle is `ECS_CYCLE`.
   */
  setParent(child: number, parent: number): void {
    checkExact(arguments, 2, 'setParent(child, parent)');
    this.#edit((editor) => editor.setParent(child, parent));
  }

  /** Stores a copy of a JSON value in `properties`. */
  setProperty(key: string, value: ReadonlyJson): void {
    checkCount(arguments, 2, 'setProperty(key, value)');
    checkString('The key of a property', key);
    setField(this.properties, key, copyOfJson(value, `properties[${describe(key)}]`));
  }

  /** The text of a scene file. Equal scenes give equal text, with a component to a line. */
  encode(): string {
    checkExact(arguments, 0, 'encode()');
    checkString("The scene's name", this.name);
    const hasProperties = Object.keys(this.properties).length > 0;
    return layOut('scene', {
      ...this.#open().document,
      name: this.name || null,
      properties: hasProperties ? copyOfJson(this.properties, 'properties') : null,
    });
  }
}

/** Makes an empty scene, to build in code. */
export function createScene(name = ''): Scene {
  checkCount(arguments, 1, 'createScene(name), and then setProperty');
  checkString("The scene's name", name);
  const label = name === '' ? 'The scene' : `The scene ${describe(name)}`;
  return new Scene(sourceOf({ version: 1, name }, label));
}

/**
 * What an entity field holds to refer to the entity with this number, from 1, in each copy of a
 * scene or a prefab. A prefab's entities count from its root, each before its children.
 */
export function sceneRef(number: number): Entity {
  checkInteger('The number of sceneRef', number, 0);
  return number <= abi.MAX_PREFAB_SIZE ? number : 0;
}

/** Reads a scene. Its components are checked when a world instantiates it. */
export function parseScene(data: DocumentData): Scene {
  checkCount(arguments, 1, 'parseScene(data), and give options to instantiate');
  return new Scene(sourceOf(data, 'The scene'));
}

/** Fetches what an entry of a scene's "prefabs" needs. */
async function fetchPrefab(
  fetcher: PrefabFetcher,
  file: Download,
  scene: Scene,
  name: string,
): Promise<void> {
  const reference = scene.parsed.outline.prefabs?.[name];
  try {
    if (typeof reference === 'string')
      scene.prefabs.set(name, await fetcher.fetch(file, reference));
    else await fetcher.complete(scene.prefabs.get(name) as Prefab, file);
  } catch (error) {
    throw placeFetch(error, () => placeOfPrefab(file.label, name));
  }
}

/** Fetches and reads a scene, and then the prefabs that it lists or nests by URL. */
export function loadScene(url: DocumentUrl, options: LoadOptions = {}): Promise<Scene> {
  return runLoad('loadScene', options, async (download) => {
    const file = await download(url);
    const scene = new Scene(file);
    const fetcher = new PrefabFetcher(download);
    try {
      await Promise.all(
        Object.keys(scene.parsed.outline.prefabs ?? {}).map((name) =>
          fetchPrefab(fetcher, file, scene, name),
        ),
      );
      fetcher.check();
    } catch (error) {
      throw scene.parsed.place(error);
    }
    return scene;
  });
}
