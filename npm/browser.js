// Finds or installs the Chromium and the Firefox that the browser tests drive.
import { existsSync } from 'node:fs';
import { findProgram, runPackage } from './shell.js';
import { systemRelease, TOOLS } from './tools.js';

// Ubuntu packages both only as snaps, which cannot run in a container.
const APT_HAS_BROWSERS =
  findProgram('apt-get') !== undefined && systemRelease('UBUNTU_CODENAME') === undefined;

/** The browser named by STOA_CHROMIUM or found on PATH. Without one, Playwright uses its own. */
export function findBrowser() {
  return (
    process.env.STOA_CHROMIUM || findProgram('chromium-headless-shell', 'chromium', 'google-chrome')
  );
}

/** The Firefox named by STOA_FIREFOX or found on PATH. */
export function findFirefox() {
  return process.env.STOA_FIREFOX || findProgram('firefox-esr', 'firefox');
}

/** What apt has to install for the test in Firefox. */
export function firefoxTools() {
  return APT_HAS_BROWSERS && !findFirefox() ? [TOOLS.firefox] : [];
}

/** What apt has to install for the tests in Chromium. */
export function browserTools() {
  return APT_HAS_BROWSERS && !findBrowser() ? [TOOLS.chromium] : [];
}

/** Has Playwright download its Chromium, where the system provides none. */
export async function installBrowser() {
  if (findBrowser()) {
    return;
  }
  const { chromium } = await import('playwright-core');
  if (!existsSync(chromium.executablePath())) {
    console.error("Installing Playwright's Chromium and the system libraries that it needs");
    await runPackage('playwright-core/cli.js', ['install', '--with-deps', 'chromium']);
  }
}
