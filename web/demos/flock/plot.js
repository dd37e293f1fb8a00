// Plots the birds as pixels, which is far cheaper than a path each.
import { read } from 'stoa-ecs';
import { HEIGHT, WIDTH } from './sky.js';

// Opacity, blue, green and red.
const BODY = 0xff301217;
const TAIL = 0x90301217;

const layer = new OffscreenCanvas(WIDTH, HEIGHT);
const image = new ImageData(WIDTH, HEIGHT);
const pixels = new Uint32Array(image.data.buffer);

const pixelAt = (x, y) =>
  Math.floor(y + HEIGHT / 2) * WIDTH + Math.floor(x + WIDTH / 2);

// Returns a canvas the size of the sky, clear but for the birds.
export function plot(world) {
  pixels.fill(0);
  const birds = world.view(read('Position'), read('Velocity'));
  birds.chunks(({ count }, { x, y }, v) => {
    for (let i = 0; i < count; i++) {
      pixels[pixelAt(x[i] - v.x[i] / 50, y[i] - v.y[i] / 50)] |= TAIL;
      pixels[pixelAt(x[i], y[i])] = BODY;
    }
  });
  layer.getContext('2d').putImageData(image, 0, 0);
  return layer;
}
