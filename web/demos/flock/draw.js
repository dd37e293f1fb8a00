// Draws the evening sky, the hills and the birds.
import { paint, stage } from 'playground';
import { plot } from './plot.js';
import { HEIGHT, WIDTH, zoom } from './sky.js';

export function draw(world, hawk) {
  const pen = paint('#262a5c', '#7a5a96', '#e58a86', '#ffc88a', '#ffe2a8');
  const ground = stage.height / 2;

  pen.fillStyle = '#fff4d6';
  pen.beginPath();
  pen.arc(210, ground - 150, 46, 0, 2 * Math.PI);
  pen.fill();
  drawHills(pen, '#c9737f', ground - 135, 1);
  drawHills(pen, '#74466f', ground - 100, 2.2);
  drawHills(pen, '#2b2147', ground - 62, 4.1);

  pen.scale(zoom(), zoom());
  pen.drawImage(plot(world), -WIDTH / 2, -HEIGHT / 2);

  pen.fillStyle = '#171230';
  const { x, y } = hawk;
  const tip = y - 4 + Math.sin(world.time * 7) * 7;
  pen.beginPath();
  pen.moveTo(x - 26, tip);
  pen.quadraticCurveTo(x - 10, y - 14, x, y - 2);
  pen.quadraticCurveTo(x + 10, y - 14, x + 26, tip);
  pen.quadraticCurveTo(x + 10, y - 6, x, y + 7);
  pen.quadraticCurveTo(x - 10, y - 6, x - 26, tip);
  pen.fill();
}

function drawHills(pen, colour, level, seed) {
  const edge = stage.width / 2 + 10;
  pen.fillStyle = colour;
  pen.beginPath();
  pen.moveTo(-edge, stage.height);
  for (let x = -edge; x <= edge; x += 10) {
    const rise =
      Math.sin(x / 170 + seed * 2) * 20 + Math.sin(x / 67 + seed) * 7;
    pen.lineTo(x, level + rise);
  }
  pen.lineTo(edge, stage.height);
  pen.fill();
}
