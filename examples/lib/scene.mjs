// A small ray tracer: mirrored spheres on a chequered floor, with soft shadows.

/** @typedef {number[]} Vector */

const SPHERES = [
  { centre: [0, 1, 0], radius: 1, colour: [0.9, 0.9, 0.9], mirror: 0.85 },
  { centre: [-2, 0.7, 0.7], radius: 0.7, colour: [0.9, 0.15, 0.1], mirror: 0.15 },
  { centre: [1.9, 0.55, -0.5], radius: 0.55, colour: [0.1, 0.35, 0.9], mirror: 0.2 },
  { centre: [-0.8, 0.3, -1.6], radius: 0.3, colour: [0.95, 0.7, 0.1], mirror: 0.3 },
];
const EYE = [0, 1.5, -5.5];
const SAMPLES = 16;

/** @param {Vector} a @param {Vector} b */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/**
 * `a + b * k`
 * @param {Vector} a @param {Vector} b @param {number} k
 */
const along = (a, b, k) => [a[0] + b[0] * k, a[1] + b[1] * k, a[2] + b[2] * k];
/** @param {Vector} a @param {number} k */
const scaled = (a, k) => [a[0] * k, a[1] * k, a[2] * k];
/** @param {Vector} a */
const unit = (a) => scaled(a, 1 / Math.sqrt(dot(a, a)));

/**
 * The nearest thing that the ray hits. With no sphere, that is the floor.
 * @param {Vector} from @param {Vector} direction
 */
function nearest(from, direction) {
  let distance = direction[1] < 0 ? -from[1] / direction[1] : Infinity;
  let sphere;
  for (const candidate of SPHERES) {
    const offset = along(from, candidate.centre, -1);
    const b = dot(offset, direction);
    const reach = -b - Math.sqrt(b * b - dot(offset, offset) + candidate.radius ** 2);
    if (reach > 1e-6 && reach < distance) [distance, sphere] = [reach, candidate];
  }
  return { distance, sphere };
}

/** @param {Vector} from @param {Vector} direction @param {Vector} light @param {number} bounces */
function trace(from, direction, light, bounces) {
  const sky = along([0.85, 0.9, 1], [-0.6, -0.45, -0.1], Math.max(0, direction[1]) ** 0.6);
  const { distance, sphere } = nearest(from, direction);
  if (distance === Infinity) return sky;
  const point = along(from, direction, distance);
  const normal = sphere ? unit(along(point, sphere.centre, -1)) : [0, 1, 0];
  const tile = (Math.floor(point[0]) + Math.floor(point[2])) & 1 ? 0.25 : 0.8;
  const { colour, mirror } = sphere ?? { colour: [tile, tile, tile], mirror: 0.12 };
  const lit = nearest(point, light).sphere ? 0 : Math.max(0, dot(normal, light));
  let seen = scaled(colour, (0.2 + 0.8 * lit) * (1 - mirror));
  if (bounces > 0) {
    seen = along(seen, trace(point, along(direction, normal, -2 * dot(direction, normal)), light, bounces - 1), mirror);
  }
  const haze = 1 - Math.exp(-((distance / 35) ** 2));
  return along(scaled(seen, 1 - haze), sky, haze);
}

/**
 * One row of the picture, as red, green and blue bytes.
 * @param {{ row: number, width: number, height: number }} place
 */
export function renderRow({ row, width, height }) {
  const pixels = new Uint8ClampedArray(width * 3);
  for (let column = 0; column < width; column++) {
    let sum = [0, 0, 0];
    for (let sample = 0; sample < SAMPLES; sample++) {
      const [u, v] = [(sample + 0.5) / SAMPLES, (sample * 0.618) % 1];
      const direction = unit([(column + u - width / 2) / width, (height / 2 - row - v) / width - 0.12, 0.9]);
      sum = along(sum, trace(EYE, direction, unit([-0.8 + u * 0.2, 1, -0.7 + v * 0.2]), 3), 1 / SAMPLES);
    }
    pixels.set(
      sum.map((level) => 255 * Math.sqrt(level)),
      column * 3,
    );
  }
  return pixels;
}
