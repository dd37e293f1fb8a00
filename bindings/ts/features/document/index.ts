// The public exports for scenes, prefabs and saves.
export { loadPrefab } from './nesting.js';
export { type Overrides, partial, type PartialPart } from './partial.js';
export { parsePrefab, prefab, type Prefab } from './prefab.js';
export type { DocumentUrl, LoadOptions, LoadProgress } from './read/download.js';
export type { DocumentData } from './read/source.js';
export type { SceneEntity } from './scene-editor.js';
export { createScene, loadScene, parseScene, type Scene, sceneRef } from './scene.js';
export type { InstantiateOptions, PrefabLibrary, SceneInstance } from './spawn/instantiate.js';
export type { LoadSaveOptions } from './spawn/load.js';
export type { SaveOptions } from './write/save.js';
