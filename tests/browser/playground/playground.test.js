// Drives the built playground in Chromium. The parts are imported, so that they share one build
// and one browser.
import './demos.js';
import './playing.js';
import './editing.js';
import './typing.js';
import './isolation.js';
import './threads.js';
import './inspector.js';
import './timeline.js';
import './documents.js';
import './keeping.js';
import './files.js';
import './staleness.js';
import './own-loop.js';
import './layout.js';
