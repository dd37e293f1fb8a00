// Runs files out of sight, to learn whether they work before they take the place of any.
import type { Files } from '../protocol.js';
import { element } from './dom.js';
import { settings } from './hud.js';
import { Sandbox, Stopped } from './sandbox.js';

const POLL_MS = 30;
const PATIENCE_MS = 20_000;

async function startAndStep(sandbox: Sandbox): Promise<void> {
  let status = await sandbox.ask('status');
  while (!status.settled && !status.playing) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    status = await sandbox.ask('status');
  }
  if (status.playing) await sandbox.ask('step');
  const [problem] = (await sandbox.ask('status')).problems;
  if (problem) throw new Error(`The code fails with it. ${problem.message}`);
}

/** Throws unless the files start, and take a step, without an error. */
export async function tryOut(files: Files): Promise<void> {
  const stage = document.body.appendChild(element('div', { hidden: '' }));
  const sandbox = new Sandbox(stage);
  const timer = setTimeout(() => sandbox.stop(), PATIENCE_MS);
  try {
    sandbox.start(files, settings);
    await startAndStep(sandbox);
  } catch (error) {
    throw error instanceof Stopped ? new Error('The code does not start with it.') : error;
  } finally {
    clearTimeout(timer);
    sandbox.stop();
    stage.remove();
  }
}
