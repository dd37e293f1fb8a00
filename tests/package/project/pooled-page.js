// Plays with a pool on the page's own thread.
import { playPooled } from './pooled.js';

globalThis.result = playPooled();
