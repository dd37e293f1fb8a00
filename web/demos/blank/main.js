// Start here. The + beside the tabs adds a file to import or fetch.
import { component, createWorld, t } from 'stoa-ecs';
import { paint, play } from 'playground';

const Position = component('Position', { x: t.f32, y: t.f32 });
const world = createWorld({ components: [Position] });
world.spawn(Position({ x: 0, y: 0 }));

const placed = world.view(Position);

world.system({
  name: 'sway',
  run() {
    placed.each((entity, position) => {
      position.x = Math.sin(world.time) * 200;
    });
  },
});

function draw() {
  const pen = paint('#141833');
  pen.fillStyle = '#ff8355';
  placed.each((entity, { x, y }) => {
    pen.fillRect(x - 30, y - 30, 60, 60);
  });
}

play(world, draw);
