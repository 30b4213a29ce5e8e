interface Point {
  x: number;
  y: number;
}

const steps = 5;
const pastMiddlePixels = 2;

/** Where the pointer is in each frame of a drag. The last point is `to`. */
export function dragPath(from: Point, to: Point): Point[] {
  return Array.from({ length: steps }, (_, step) => {
    const left = 1 - (step + 1) / steps;
    return { x: to.x + (from.x - to.x) * left, y: to.y + (from.y - to.y) * left };
  });
}

/** How far to go on beyond an element's middle. A sortable list makes room only once the pointer has crossed that. */
export function pastMiddle(from: Point, middle: Point, size: { width: number; height: number }): Point {
  const along = (travel: number, length: number): number =>
    Math.abs(travel) < 1 ? 0 : Math.sign(travel) * Math.min(pastMiddlePixels, length / 8);
  return { x: along(middle.x - from.x, size.width), y: along(middle.y - from.y, size.height) };
}
