// The public exports for scenes and prefabs.
export type { DocumentData } from './data.js';
export type { DocumentUrl, LoadOptions, LoadProgress } from './download.js';
export type { SceneEntity } from './draft.js';
export type { InstantiateOptions, PrefabLibrary, SceneInstance } from './instantiate.js';
export type { LoadSaveOptions } from './load.js';
export { loadPrefab, parsePrefab, prefab, type Prefab } from './prefab.js';
export type { SaveOptions } from './save.js';
export { createScene, loadScene, parseScene, type Scene, sceneRef } from './scene.js';
