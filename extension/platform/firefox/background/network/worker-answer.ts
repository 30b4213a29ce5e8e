import { parseUrl } from "../../../../../api/contract/sites.ts";
import type { SeenResponse } from "../../../../background/captures/platform.ts";
import { withoutFragment } from "../../../../rules/fragment.ts";
import type { RequestDetails } from "./request-details.ts";

/**
 * How a service worker answered one of a tab's requests. webRequest has only the body. The status comes from the page's
 * Resource Timing, and the headers from the worker's own fetch, if it passed the request on.
 */
export class WorkerAnswer {
  timing: { status: number; contentType: string } | undefined;
  passedOn: { response?: SeenResponse; error?: string; over?: true } | undefined;

  constructor(private readonly asked: RequestDetails) {}

  /** Takes a request that belongs to no tab, if it is this one passed on. */
  takes(fetched: RequestDetails): boolean {
    const { asked } = this;
    const isSame =
      !this.passedOn &&
      fetched.method === asked.method &&
      withoutFragment(fetched.url) === withoutFragment(asked.url) &&
      fetched.cookieStoreId === asked.cookieStoreId &&
      originOf(fetched.originUrl) === this.origin;
    if (isSame) this.passedOn = {};
    return isSame;
  }

  /** A worker may fetch one thing and answer with another, so the page's word on the status comes first. */
  response(time: number): SeenResponse | undefined {
    const { status = 0, contentType = "" } = this.timing ?? {};
    const fetched = this.passedOn?.response;
    if (fetched && (!status || status === fetched.status)) return { ...fetched, servedBy: "service_worker" };
    if (!status) return undefined;
    const headers = contentType ? [`Content-Type: ${contentType}`] : [];
    return { time, status, statusText: "", protocol: undefined, fromCache: false, servedBy: "service_worker", headers };
  }

  /** Why the page got nothing, if so. A status of 0 from another origin may also be a response that it cannot read. */
  get error(): string | undefined {
    if (this.timing?.status) return undefined;
    const isRefused = this.timing && originOf(this.asked.url) === this.origin && !this.passedOn?.response;
    return this.passedOn?.error ?? (isRefused ? noWorkerResponse : undefined);
  }

  private get origin(): string | undefined {
    const { type, url, documentUrl } = this.asked;
    return originOf(type.endsWith("_frame") ? url : documentUrl);
  }
}

export const noWorkerResponse = "its service worker gave no response";
export const originOf = (url = ""): string | undefined => parseUrl(url)?.origin;
