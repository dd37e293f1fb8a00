// Plays with a pool in a worker, and posts the result.
import { playPooled } from './pooled.js';

playPooled().then(postMessage, reportError);
