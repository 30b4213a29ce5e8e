// An image map's areas have no boxes of their own, so their places come from their shapes.
import type { Point } from "../protocol.ts";

const samplesAcross = 8;

export function areasOf(image: Element): HTMLAreaElement[] {
  const name = image instanceof HTMLImageElement ? image.useMap.slice(1) : "";
  if (!name) return [];
  const maps = (image.getRootNode() as Document).querySelectorAll("map");
  return [...([...maps].find((map) => map.name === name || map.id === name)?.querySelectorAll("area") ?? [])];
}

export function imageOf(area: HTMLAreaElement): Element | undefined {
  const images = (area.getRootNode() as Document).querySelectorAll("img[usemap]");
  return [...images].find((image) => image.checkVisibility() && areasOf(image).includes(area));
}

/** An area's outline in the viewport. A circle is given as a polygon. */
function cornersOf(area: HTMLAreaElement, image: Element): Point[] {
  const box = image.getBoundingClientRect();
  const shape = area.shape.toLowerCase();
  const numbers =
    shape === "default" ? [0, 0, box.width, box.height] : (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  const [a = 0, b = 0, c = 0, d = 0] = numbers;
  const corners = shape.startsWith("poly")
    ? Array.from({ length: numbers.length >> 1 }, (_, at) => numbers.slice(at * 2))
    : shape.startsWith("circ")
      ? Array.from({ length: 32 }, (_, at) => [
          a + c * Math.cos((at * Math.PI) / 16),
          b + c * Math.sin((at * Math.PI) / 16),
        ])
      : [
          [a, b],
          [c, b],
          [c, d],
          [a, d],
        ];
  return corners.map(([x = 0, y = 0]) => ({ x: box.left + image.clientLeft + x, y: box.top + image.clientTop + y }));
}

/** A point is inside if a line from it to the right crosses the outline an odd number of times. */
function encloses(corners: Point[], { x, y }: Point): boolean {
  const crossed = corners.filter((to, at) => {
    const from = corners.at(at - 1) as Point;
    return from.y > y !== to.y > y && x < from.x + ((to.x - from.x) * (y - from.y)) / (to.y - from.y);
  });
  return crossed.length % 2 === 1;
}

export const areaAt = (image: Element, point: Point): Element | undefined =>
  areasOf(image).find((area) => encloses(cornersOf(area, image), point));

/** Points that are spread over an area's bounds, the middle first. */
export function pointsOver(area: HTMLAreaElement, image: Element): Point[] {
  const corners = cornersOf(area, image);
  const along = (axis: "x" | "y"): number[] => {
    const values = corners.map((corner) => corner[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return Array.from({ length: samplesAcross - 1 }, (_, at) => (at + 1) / samplesAcross)
      .sort((a, b) => Math.abs(a - 0.5) - Math.abs(b - 0.5))
      .map((share) => least + (most - least) * share);
  };
  return along("y")
    .flatMap((y) => along("x").map((x) => ({ x, y })))
    .filter((point) => encloses(corners, point));
}
