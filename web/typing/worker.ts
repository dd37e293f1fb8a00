// The worker that holds TypeScript. It reads the project's code, and never runs it.
import { answersOf } from './answers.js';
import { createProject } from './project.js';
import type { Environment, Request } from './protocol.js';

/** Put in front of this script by plugin.js. */
declare const ENVIRONMENT: Environment;

const project = createProject(ENVIRONMENT);
const answers = answersOf(project.service);

// Each request gets one reply, in order.
onmessage = ({ data: { files, question, given } }: MessageEvent<Request>) => {
  let answer: unknown;
  try {
    project.update(files);
    answer = Reflect.apply(answers[question], answers, given);
  } catch (error) {
    // Odd code, such as very deep nesting, can make TypeScript throw. The next edit may cure it.
    console.warn('TypeScript gave up.', error);
    project.service.cleanupSemanticCache();
  }
  postMessage({ answer });
};
