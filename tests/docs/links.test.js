// Every relative link in a Markdown file leads to a file that exists, and to a heading in it.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import Slugger from 'github-slugger';
import { marked } from 'marked';
import { findFiles, ROOT } from '../../npm/shell.js';

const NOT_OURS = /^(\.git|build|dist|node_modules)$/;

const pages = readdirSync(ROOT, { withFileTypes: true })
  .filter(({ name }) => !NOT_OURS.test(name))
  .flatMap((entry) => (entry.isDirectory() ? findFiles(entry.name, /\.md$/) : entry.name))
  .filter((name) => name.endsWith('.md'));

function tokensOf(text) {
  const tokens = [];
  marked.walkTokens(marked.lexer(text), (token) => tokens.push(token));
  return tokens;
}

function plainText(token) {
  return token.tokens?.map(plainText).join('') ?? token.text;
}

/** The anchors that GitHub gives the headings of a file, and those that are written out. */
function anchorsOf(url) {
  const slugger = new Slugger();
  return tokensOf(readFileSync(url, 'utf8')).flatMap((token) => {
    if (token.type === 'heading') return [`#${slugger.slug(plainText(token))}`];
    if (token.type !== 'html') return [];
    return Array.from(token.text.matchAll(/\bid="([^"]*)"/g), (match) => `#${match[1]}`);
  });
}

function targetsOf({ type, href, text }) {
  if (type === 'link' || type === 'image') return [href];
  if (type !== 'html') return [];
  return Array.from(text.matchAll(/\b(?:href|src)="([^"]*)"/g), (match) => match[1]);
}

function brokenLinks(text, page) {
  const anchors = {};
  return tokensOf(text)
    .flatMap(targetsOf)
    .filter((target) => {
      const url = new URL(target, pathToFileURL(join(ROOT, page)));
      if (url.protocol !== 'file:') return false;
      if (!existsSync(url)) return true;
      if (url.hash === '' || !url.pathname.endsWith('.md')) return false;
      anchors[url.pathname] ??= anchorsOf(url);
      return !anchors[url.pathname].includes(decodeURIComponent(url.hash));
    });
}

for (const page of pages) {
  test(`the links of ${page} resolve`, () => {
    assert.deepEqual(brokenLinks(readFileSync(join(ROOT, page), 'utf8'), page), []);
  });
}

test('a missing file, picture or heading is found, and code is not searched', () => {
  const text = `[good](docs/systems.md#the-ambient-ecs) [web](https://example.com/absent)
    \`[code](absent.md)\` [file](docs/absent.md) [heading](docs/systems.md#absent)
    ![picture](absent.png) <img src="absent.svg">`;
  assert.deepEqual(brokenLinks(text, 'README.md'), [
    'docs/absent.md',
    'docs/systems.md#absent',
    'absent.png',
    'absent.svg',
  ]);
});
