// Mounts the page. An edit to a component or to the interface runs this module again.
import { Canvas } from '@react-three/fiber';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { WorldProvider } from 'stoa-ecs/react';
import { Field } from './field.js';
import { Panel } from './panel.js';
import './systems.js';
import { world } from './world.js';

const root = createRoot(document.getElementById('root') as HTMLElement);
root.render(
  <StrictMode>
    <WorldProvider world={world}>
      <Canvas camera={{ position: [0, 75, 85], fov: 50 }}>
        <Field />
      </Canvas>
      <Panel />
    </WorldProvider>
  </StrictMode>,
);

import.meta.hot?.accept();
import.meta.hot?.dispose(() => root.unmount());
