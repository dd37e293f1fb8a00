// The selected unit and its inventory. Each part renders again only when what it shows differs.
import { type Entity, Name } from 'stoa-ecs';
import { useComponent, useResource, useView, useWorld } from 'stoa-ecs/react';
import { Carries, Selection, Unit } from './components.js';

function Stamina({ unit }: { unit: Entity }) {
  const { stamina = 0, isResting = false } = useComponent(unit, Unit) ?? {};
  return (
    <label>
      {isResting ? 'Resting' : 'Stamina'}
      <progress max={100} value={stamina} />
    </label>
  );
}

function Item({ unit, kind, count }: { unit: Entity; kind: Entity; count: number }) {
  const world = useWorld();
  const name = useComponent(kind, Name);
  return (
    <li>
      <span>{`${count} × ${name}`}</span>
      <button aria-label={`Drop ${name}`} onClick={() => world.remove(unit, Carries, kind)}>
        Drop
      </button>
    </li>
  );
}

function Inventory({ unit }: { unit: Entity }) {
  const links = useComponent(unit, Carries);
  if (links === undefined) return <p>Carries nothing yet.</p>;
  return (
    <ul aria-label="Inventory">
      {links.map(({ target, value }) => (
        <Item key={target} unit={unit} kind={target} count={value.count} />
      ))}
    </ul>
  );
}

function Selected({ unit }: { unit: Entity }) {
  const world = useWorld();
  const units = useView(Unit);
  const next = () => units[(units.indexOf(unit) + 1) % units.length];
  return (
    <aside>
      <h1>{useComponent(unit, Name)}</h1>
      <Stamina unit={unit} />
      <Inventory unit={unit} />
      <p>{`Click any of the ${units.length.toLocaleString('en')}.`}</p>
      <button onClick={() => world.setResource(Selection({ unit: next() }))}>Next</button>
    </aside>
  );
}

/** Empty until the first step has made the crowd. */
export function Panel() {
  const selection = useResource(Selection);
  return selection && <Selected unit={selection.unit} />;
}
