// The measures of the sky. It has 0, 0 in the middle, and wraps round.
import { stage } from 'playground';

export const WIDTH = 1000;
export const HEIGHT = 800;

// The sky is enlarged until it covers the stage.
export const zoom = () =>
  Math.max(stage.width / WIDTH, stage.height / HEIGHT);
