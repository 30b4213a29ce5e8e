/** The header that has an answer saved, and not shown. `filename` must need no quoting. */
export function attachment(filename: string): Record<string, string> {
  return { "content-disposition": `attachment; filename="${filename}"` };
}

/** Bytes from a page. Nothing in them may run on the bridge's origin, so only a picture, sound or film keeps its type. */
export function fileResponse(
  bytes: Uint8Array | ReadableStream,
  mimeType: string,
  incomplete: string | undefined,
): Response {
  const headers = {
    "content-type": /^(image|video|audio)\/[\w.+-]+$/.test(mimeType) ? mimeType : "application/octet-stream",
    "content-security-policy": "sandbox; default-src 'none'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
    ...(incomplete && { "pillion-incomplete": encodeURIComponent(incomplete).replaceAll("%20", " ") }),
  };
  return new Response(bytes, { headers });
}
