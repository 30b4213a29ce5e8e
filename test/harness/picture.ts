import { PNG } from "pngjs";

/** The PNG in an answer. `at` gives a pixel as "red,green,blue". */
export function picture({ bytes, status, text }) {
  if (status !== 200) throw new Error(text);
  const { width, height, data } = PNG.sync.read(bytes);
  return { width, height, at: (x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)].join() };
}
