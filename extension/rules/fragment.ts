/** A fragment is never sent, so the browser gives one request's URL sometimes with it and sometimes without. */
export const withoutFragment = (url: string): string => url.split("#")[0] as string;
