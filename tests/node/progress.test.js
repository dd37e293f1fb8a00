// onProgress reads as done at the end of a load, and never before.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { loadPrefab, loadScene } from 'stoa-ecs';

const PREFAB = JSON.stringify({ components: { Name: 'orc'.repeat(30000) } });

/** The shares that a load reports before its last report, which must be of `size` bytes. */
async function sharesOf(load, from, size) {
  const reports = [];
  await load(from, { onProgress: (report) => reports.push(report) });
  assert.deepEqual(reports.pop(), { loaded: size, total: size });
  for (const { loaded, total } of reports) assert.ok(loaded < total, `${loaded} of ${total}`);
  return reports.map(({ loaded, total }) => loaded / total);
}

function inPieces(headers) {
  const pieces = PREFAB.match(/.{1,10000}/g).map((piece) => new TextEncoder().encode(piece));
  const pull = (stream) => (pieces.length > 0 ? stream.enqueue(pieces.shift()) : stream.close());
  return new Response(new ReadableStream({ pull }), { headers });
}

test('a true length gives exact shares', async () => {
  const response = inPieces({ 'content-length': PREFAB.length });
  const shares = await sharesOf(loadPrefab, response, PREFAB.length);
  assert.deepEqual(
    shares,
    Array.from({ length: 9 }, (_, at) => (10000 * (at + 1)) / PREFAB.length),
  );
});

test('without a length of the decoded bytes, the share rises and stays well short', async () => {
  const cases = [
    {},
    { 'content-length': 45000, 'content-encoding': 'gzip' },
    { 'content-length': 9 },
  ];
  for (const headers of cases) {
    const shares = await sharesOf(loadPrefab, inPieces(headers), PREFAB.length);
    assert.equal(shares.length, 10);
    shares.forEach((share, at) => assert.ok(share < (shares[at + 1] ?? 0.9)));
  }
});

test('a scene is not done before its prefabs, whether gzip shrinks a file or swells it', async (t) => {
  const files = { '/': '{"version":1,"prefabs":{"a":"a","b":"b"}}', '/a': PREFAB, '/b': '{}' };
  const server = createServer(({ url }, response) => {
    const body = url === '/' ? files[url] : gzipSync(files[url]);
    if (url !== '/') response.setHeader('content-encoding', 'gzip');
    response.end(body);
  });
  t.after(() => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const size = Object.values(files).join('').length;
  const shares = await sharesOf(loadScene, `http://127.0.0.1:${server.address().port}/`, size);
  assert.ok(shares.length > 0);
});
