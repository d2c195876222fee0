// Where things go on the plot.

const GAP = 1.5;
const SPIRAL_STEP = 2;
const MOST_TRIES = 8000;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** A linear scale from the values, zero and some way either side of it, to the pixels from..to; and its ticks. */
export function axis(values, from, to) {
  const reach = Math.max(3, ...values.map(Math.abs));
  const low = Math.min(-reach / 3, ...values); // which leaves each corner room for its name
  const high = Math.max(reach / 2, ...values);
  const rough = (high - low) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const interval = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / interval);
  return {
    at: (value) => from + ((value - low) / (high - low)) * (to - from),
    ticks: Array.from({ length: Math.floor(high / interval) - first + 1 }, (_, n) => (first + n) * interval),
  };
}

/** Each disc at its true place or, if earlier discs cover that, at the nearest free one in the same quarter. */
export function spreadOut(discs, box, zero) {
  const placed = [];
  for (const { x: trueX, y: trueY, radius } of discs) {
    const isFree = (x, y) =>
      x - radius >= box.left && x + radius <= box.right && y - radius >= box.top && y + radius <= box.bottom &&
      (x - zero.x) * (trueX - zero.x) >= 0 && (y - zero.y) * (trueY - zero.y) >= 0 &&
      placed.every((other) => Math.hypot(x - other.x, y - other.y) >= radius + other.radius + GAP);
    let spot = { x: trueX, y: trueY };
    for (let n = 0; n < MOST_TRIES; n++) {
      const [distance, angle] = [SPIRAL_STEP * Math.sqrt(n), n * GOLDEN_ANGLE]; // a sunflower's even spiral
      const [x, y] = [trueX + distance * Math.cos(angle), trueY + distance * Math.sin(angle)];
      if (!isFree(x, y)) continue;
      spot = { x, y };
      break;
    }
    placed.push({ ...spot, radius, trueX, trueY });
  }
  return placed;
}
