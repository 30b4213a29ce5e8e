import type { ContentCalls } from "../protocol.ts";

export function pageInfo(): ContentCalls["pageInfo"][1] {
  const [timing] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const viewport = { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight };
  return {
    url: location.href,
    title: document.title,
    contentType: document.contentType,
    status: timing?.responseStatus || undefined,
    viewport,
    scrollWidth,
    scrollHeight,
    pixelRatio: devicePixelRatio,
    hidden: document.hidden,
  };
}
