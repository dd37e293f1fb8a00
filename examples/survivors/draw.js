// Draws the part of the map round the player.
import { having, read } from 'stoa-ecs';
import { Bullet, Enemy, Gem, Position, Walls } from './components.js';
import { SIZE, TILES } from './rules.js';

/** The units that the longer side of the canvas shows. */
const VIEW = 110;
const TILE = SIZE / TILES;
const LAYERS = [
  { kind: Enemy, colour: '#ef4444', size: 0.6 },
  { kind: Bullet, colour: '#cbd5e1', size: 0.22 },
  { kind: Gem, colour: '#fcd34d', size: 0.5 },
];

/**
 * Returns the function that draws a frame, with the player in its middle.
 * @param {HTMLCanvasElement | OffscreenCanvas} canvas
 * @param {import('stoa-ecs').World} world
 */
export function createPainter(canvas, world) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', { alpha: false }));
  const layers = LAYERS.map((layer) => ({
    ...layer,
    view: world.view(read(Position), having(layer.kind)),
  }));

  /** @param {{ x: number, y: number }} player */
  return (player) => {
    const { width, height } = canvas;
    pen.resetTransform();
    pen.fillStyle = '#111827';
    pen.fillRect(0, 0, width, height);
    const scale = Math.max(width, height) / VIEW;
    pen.setTransform(scale, 0, 0, scale, width / 2, height / 2);
    pen.translate(-player.x, -player.y);

    /** @type {(x: number, y: number, size: number) => void} */
    const square = (x, y, size) => {
      if (Math.abs(x - player.x) > width / scale / 2 + size) return;
      if (Math.abs(y - player.y) > height / scale / 2 + size) return;
      pen.fillRect(x - size / 2, y - size / 2, size, size);
    };

    pen.fillStyle = '#334155';
    world.withResource(read(Walls), ({ tiles }) => {
      for (let tile = 0; tile < tiles.length; tile++) {
        if (!tiles[tile]) continue;
        const column = tile % TILES;
        const row = Math.floor(tile / TILES);
        // Tiles overlap by a pixel, or seams would show between them.
        square((column + 0.5) * TILE, (row + 0.5) * TILE, TILE + 1 / scale);
      }
    });
    for (const { view, colour, size } of layers) {
      pen.fillStyle = colour;
      view.chunks(({ count }, { x, y }) => {
        for (let row = 0; row < count; row++) square(x[row], y[row], size);
      });
    }
    pen.fillStyle = '#22d3ee';
    pen.beginPath();
    pen.arc(player.x, player.y, 1, 0, 2 * Math.PI);
    pen.fill();
  };
}
