// The whole game of examples/survivors, as rollback netcode runs it while no input is late.

import { survivorsStudy } from '../programs/survivors.js';

export default survivorsStudy(
  'A frame of a game of 20,000 enemies and 2,000 bullets, with its snapshot.',
  (session) => session.frame(),
);
