// Draws the world. Each shape is one instanced mesh, filled from a view without a render of React.
import { type ThreeEvent, useFrame } from '@react-three/fiber';
import { type ReactNode, useRef } from 'react';
import { type AnyComponent, type Entity, having, Transform } from 'stoa-ecs';
import { useCount, useResource, useWorld } from 'stoa-ecs/react';
import type { InstancedMesh, Mesh } from 'three';
import { Find, Selection, Unit } from './components.js';

/** After a pause or a slow frame, nobody should leap. */
const LONGEST_STEP = 0.1;

interface InstancesProps {
  of: AnyComponent;
  onPick?: (entity: Entity) => void;
  children: ReactNode;
}

function Instances({ of, onPick, children }: InstancesProps) {
  const view = useWorld().view(having(of));
  const count = useCount(of);
  const mesh = useRef<InstancedMesh>(null);
  useFrame(() => {
    // The mesh is made again for a new count, but not before the next render.
    if (mesh.current?.count !== view.count) return;
    view.writeMatrices(mesh.current.instanceMatrix.array as Float32Array);
    mesh.current.instanceMatrix.needsUpdate = true;
    // Picking works the bounds out again when it needs them.
    mesh.current.boundingSphere = null;
  });
  // Matrices come in walk order, as the view's handles do.
  const pick = ({ instanceId = 0 }: ThreeEvent<MouseEvent>) => onPick?.([...view][instanceId]);
  return (
    <instancedMesh
      ref={mesh}
      args={[undefined, undefined, count]}
      frustumCulled={false}
      onClick={onPick && pick}
    >
      {children}
    </instancedMesh>
  );
}

function Marker() {
  const world = useWorld();
  const unit = useResource(Selection)?.unit;
  const ring = useRef<Mesh>(null);
  useFrame(() => {
    const place = unit === undefined ? undefined : world.get(unit, Transform)?.position;
    if (place) ring.current?.position.set(place.x, 0, place.z);
  });
  return (
    <mesh ref={ring} rotation-x={-Math.PI / 2}>
      <ringGeometry args={[1.6, 2.4, 24]} />
      <meshBasicMaterial color="#ffffff" />
    </mesh>
  );
}

/** Steps the world once in each frame, and shows it. */
export function Field() {
  const world = useWorld();
  useFrame((_, dt) => world.step(Math.min(dt, LONGEST_STEP)), -1);
  return (
    <>
      <hemisphereLight args={['#ffffff', '#335544', 2.5]} />
      <Instances of={Unit} onPick={(unit) => world.setResource(Selection({ unit }))}>
        <coneGeometry args={[0.45, 1.6, 4]} />
        <meshLambertMaterial color="#7cc4ff" />
      </Instances>
      <Instances of={Find}>
        <octahedronGeometry args={[0.6]} />
        <meshLambertMaterial color="#ffc94d" />
      </Instances>
      <Marker />
    </>
  );
}
