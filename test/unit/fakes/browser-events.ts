import fc from "fast-check";
import { Exchange } from "../../../extension/background/captures/exchange.ts";

/** Stands in for a browser's namespace of events, such as webRequest. */
export function fakeEvents(...names) {
  const listeners = Object.fromEntries(names.map((name) => [name, new Set<(...args) => unknown>()]));
  const event = (set) => ({ addListener: (each) => set.add(each), removeListener: (each) => set.delete(each) });
  return {
    events: Object.fromEntries(names.map((name) => [name, event(listeners[name])])),
    emit(name, ...args) {
      for (const listener of [...listeners[name]]) listener(...args);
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

/** A capture's sink. For each request, it keeps the events that would be stored. */
export function recordingSink() {
  const requests = [];
  const sink = {
    gap() {},
    request(seen) {
      const events = [];
      requests.push(events);
      const emit = (event, data) => events.push({ ...event, text: data });
      const outlet = { order: { bodies: "all" }, unsent: new Set(), emit };
      return new Exchange(`r${requests.length}`, seen, outlet);
    },
  };
  return { sink, requests };
}
