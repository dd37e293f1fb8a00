// The whole game of examples/survivors, as rollback netcode runs it while every input is late.

import { DEPTH, survivorsStudy } from '../programs/survivors.js';

export default survivorsStudy(
  'Restore a game of 20,000 enemies, then play and snapshot 8 frames.',
  (session) => {
    session.rewind(DEPTH - 1);
    for (let played = 0; played < DEPTH; played++) session.frame();
  },
);
