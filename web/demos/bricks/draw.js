// Draws the court, all that is in it, and the score.
import { having, read } from 'stoa-ecs';
import { paint } from 'playground';

export function draw(world) {
  const pen = paint('#0b0920', '#191243');
  const slab = (colour, x, y, width, height, corner) => {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.roundRect(x - width / 2, y - height / 2, width, height, corner);
    pen.fill();
  };
  slab('#8f7bff16', 0, 370, 900, 1260, 18);
  pen.save();
  pen.clip();

  world
    .view(read('Position'), read('Colour'), having('Brick'))
    .each((_, { x, y }, colour) => {
      slab(colour.value, x, y, 61, 25, 5);
      slab('#ffffff45', x, y - 7, 53, 4, 2);
    });

  world
    .view(read('Position'), read('Colour'), read('Spark'))
    .each((_, { x, y }, colour, { life }) => {
      pen.fillStyle = colour.value;
      pen.fillRect(x, y, life * 5, life * 5);
    });

  world
    .view(read('Position'), read('Velocity'), having('Ball'))
    .each((_, p, v) => {
      for (let back = 0; back < 14; back++) {
        const [ago, size] = [back / 130, 20 - back];
        const colour = back ? '#9fe8ff22' : '#fff';
        slab(colour, p.x - v.x * ago, p.y - v.y * ago, size, size, 10);
      }
    });

  world.view(read('Paddle')).each((_, { x, reach }) => {
    slab('#4cc9f030', x, 298, reach * 2 + 12, 28, 14);
    slab('#e6faff', x, 298, reach * 2, 16, 8);
  });

  pen.restore();

  const { score, lives, autopilot } = world.requireResource('Game');
  pen.font = 'bold 44px system-ui, sans-serif';
  pen.fillStyle = '#fff';
  pen.textAlign = 'left';
  pen.fillText(String(score), -428, 360);
  for (let life = 0; life < lives; life++) {
    slab('#ff5d8f', 416 - life * 34, 345, 22, 22, 11);
  }

  if (!autopilot && lives > 0) return;
  pen.fillStyle = '#ffffffb0';
  pen.font = '40px system-ui, sans-serif';
  pen.textAlign = 'center';
  pen.fillText(
    lives
      ? 'Click or press an arrow key to play'
      : 'Game over. Click to play again',
    0,
    160,
  );
}
