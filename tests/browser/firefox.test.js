// The golden simulation and a pool in Firefox. Playwright drives only its own build, so the page posts
// its results.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { findFirefox, firefoxTools } from '../../npm/browser.js';
import { playCrowd } from '../package/project/crowd.js';
import { ISOLATED, serveFolder } from '../support/server.js';

const FOLDER = new URL('../fixtures/golden/', import.meta.url);

const REPORTER = `<script type="module">
  const golden = await Promise.resolve(window.results).catch(String);
  const pooled = await import('../../package/project/pooled.js')
    .then(({ playPooled }) => playPooled())
    .catch(String);
  const results = { golden, pooled };
  await fetch(location.origin + '/results', { method: 'POST', body: JSON.stringify(results) });
</script>`;

/** Sends all but loopback requests to the test's own server, so that Firefox calls nobody. */
function preferences(port) {
  const values = {
    'network.proxy.type': 1,
    'network.proxy.http': '127.0.0.1',
    'network.proxy.http_port': port,
    'network.proxy.ssl': '127.0.0.1',
    'network.proxy.ssl_port': port,
    'network.proxy.failover_direct': false,
    'network.proxy.allow_bypass': false,
    'network.dns.disabled': true,
    'network.trr.mode': 5,
    'network.captive-portal-service.enabled': false,
    'network.connectivity-service.enabled': false,
    'datareporting.policy.dataSubmissionEnabled': false,
    'browser.startup.homepage_override.mstone': 'ignore',
    'browser.newtabpage.enabled': false,
    'dom.ipc.processPrelaunch.enabled': false,
  };
  const lines = Object.entries(values).map(([name, value]) => {
    return `user_pref("${name}", ${JSON.stringify(value)});\n`;
  });
  return lines.join('');
}

/** Serves the golden page, whose files come from `folderUrl`. It emits the page's `results`. */
async function servePage(folderUrl) {
  const page = readFileSync(new URL('index.html', FOLDER), 'utf8');
  const server = createServer(async (request, response) => {
    if (request.url === '/') {
      response.writeHead(200, { 'content-type': 'text/html', ...ISOLATED });
      response.end(page.replace('<title>', `<base href="${folderUrl}" /><title>`) + REPORTER);
      return;
    }
    if (request.url === '/results') server.emit('results', await json(request));
    response.writeHead(204).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

const firefox = findFirefox();
const skip = !firefox && firefoxTools().length === 0 && 'needs Firefox on PATH, or STOA_FIREFOX';

test(
  'the compiled and the interpreted kernel reach the golden checksum in Firefox, and a pool changes no bit',
  { skip, timeout: 120_000 },
  async (t) => {
    assert.ok(firefox, 'Firefox is missing: `npm test -- browser` installs it.');
    const root = fileURLToPath(new URL('../../', import.meta.url));
    const files = await serveFolder(root, { 'access-control-allow-origin': '*' });
    const server = await servePage(`${files.url}tests/fixtures/golden/`);
    const { port } = server.address();
    const profile = mkdtempSync(join(tmpdir(), 'stoa-firefox-'));
    writeFileSync(join(profile, 'user.js'), preferences(port));
    const flags = ['--headless', '--no-remote', '--profile', profile, `http://127.0.0.1:${port}/`];
    const browser = spawn(firefox, flags, {
      env: { ...process.env, HOME: profile },
      stdio: 'ignore',
    });
    const exit = once(browser, 'exit');
    t.after(async () => {
      files.close();
      server.close().closeAllConnections();
      browser.kill();
      await exit;
      rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
    });

    const [{ golden, pooled }] = await Promise.race([
      once(server, 'results'),
      exit.then(([status]) => [{ golden: `Firefox ended with status ${status}` }]),
    ]);
    const checksum = readFileSync(new URL('checksum.txt', FOLDER), 'utf8').trim();
    assert.deepEqual(golden, [
      { compiled: true, checksum },
      { compiled: false, checksum },
    ]);
    assert.ok(pooled.tasks > 0 && pooled.grewMemory, pooled.reason ?? JSON.stringify(pooled));
    assert.deepEqual(pooled.play, await playCrowd());
  },
);
