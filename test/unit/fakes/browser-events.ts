import fc from "fast-check";
import { Exchange } from "../../../extension/background/captures/exchange.ts";
import { Unannounced } from "../../../extension/background/captures/unannounced.ts";

// Both browsers have this, and Node 20 does not.
Promise.withResolvers ??= () => {
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
};

/** Stands in for a browser's namespace of events, such as webRequest. */
export function fakeEvents(...names) {
  const listeners = Object.fromEntries(names.map((name) => [name, new Map()]));
  const event = (set) => ({
    addListener: (each, filter) => set.set(each, filter),
    removeListener: (each) => set.delete(each),
  });
  return {
    events: Object.fromEntries(names.map((name) => [name, event(listeners[name])])),
    emit(name, ...args) {
      for (const [listener, filter] of [...listeners[name]])
        if (filter?.tabId === undefined || filter.tabId === args[0].tabId) listener(...args);
    },
    listening: () => Object.values(listeners).some((set) => set.size > 0),
  };
}

/** Any merging of the lanes that keeps each lane's own order, as with events that come from different processes. */
export function anyOrder(...lanes) {
  const turns = lanes.flatMap((lane, index) => lane.map(() => index));
  return fc.shuffledSubarray(turns, { minLength: turns.length }).map((order) => {
    const left = lanes.map((lane) => [...lane]);
    return order.map((index) => left[index].shift());
  });
}

/** A capture's sink. For each request, it keeps the events that would be stored, with what came late in its place. */
export function recordingSink() {
  const requests = [];
  const gaps = [];
  const unannounced = new Unannounced();
  const sink = {
    gap: (lost) => gaps.push(lost),
    request(seen) {
      const events = [];
      requests.push(events);
      const emit = (event, text) => {
        if (event.type !== "request_sent") return events.push({ ...event, text });
        Object.assign(events[0], event.headers && { headers: event.headers }, event.body && { body: event.body, text });
      };
      return new Exchange(`r${requests.length}`, seen, { order: { bodies: "all" }, unannounced, emit });
    },
  };
  return { sink, requests, gaps, announce: () => unannounced.announceAll() };
}
