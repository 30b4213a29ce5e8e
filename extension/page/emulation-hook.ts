// Both functions are sent to the page's world as text, so they use nothing from outside themselves.

/** What is emulated by replacing the page's own functions, where the browser has no way to do it for one tab. */
export interface Hooked {
  position?: { latitude: number; longitude: number } | undefined;
  locale?: string | undefined;
  offline?: boolean | undefined;
}

/** Undoes any earlier hook first, so with nothing to emulate it leaves the page as it was. */
export function hookEmulation({ position, locale, offline }: Hooked): void {
  if (window !== top) return;
  const undoEvent = "pillion-end-emulation";
  const before = { online: navigator.onLine, language: navigator.language };
  window.dispatchEvent(new Event(undoEvent));

  const undos: (() => void)[] = [];
  const wrap = (owner: object, name: string, traps: ProxyHandler<(...args: never[]) => unknown>): void => {
    const original = Object.getOwnPropertyDescriptor(owner, name);
    const part = original?.get ? "get" : "value";
    if (!original?.configurable) return;
    const hooked = new Proxy(original[part], traps);
    Object.defineProperty(owner, name, { ...original, [part]: hooked });
    undos.push(() => {
      // The page may have kept it, or wrapped it again.
      traps.apply = traps.construct = undefined;
      if (Object.getOwnPropertyDescriptor(owner, name)?.[part] === hooked) Object.defineProperty(owner, name, original);
    });
  };

  if (offline) wrap(Navigator.prototype, "onLine", { apply: () => false });
  if (locale) {
    const languages = Object.freeze([locale]);
    wrap(Navigator.prototype, "language", { apply: () => locale });
    wrap(Navigator.prototype, "languages", { apply: () => languages });
    const withLocale = (at: number): ProxyHandler<(...args: never[]) => unknown> => {
      const filled = (args: unknown[]): unknown[] =>
        args[at] === undefined || String(args[at]) === "" ? Object.assign([...args], { [at]: locale }) : args;
      return {
        apply: (target, self, args) => Reflect.apply(target, self, filled(args)),
        construct: (target, args, newTarget) => Reflect.construct(target, filled(args), newTarget),
      };
    };
    for (const name of Object.getOwnPropertyNames(Intl))
      if (Reflect.get(Intl, name)?.supportedLocalesOf) wrap(Intl, name, withLocale(0));
    for (const { prototype } of [Date, Number, BigInt, String])
      for (const name of Object.getOwnPropertyNames(prototype))
        if (name.startsWith("toLocale")) wrap(prototype, name, withLocale(0));
    wrap(String.prototype, "localeCompare", withLocale(1));
  }
  if (position && isSecureContext) {
    const coords = { ...position, accuracy: 10, altitude: null, altitudeAccuracy: null, heading: null, speed: null };
    // Far above the browser's own, so that `clearWatch` cannot end another watch.
    let watchId = 1e9;
    const answer = (found: (position: object) => void): void =>
      queueMicrotask(() => found({ coords: { ...coords }, timestamp: Date.now() }));
    wrap(Geolocation.prototype, "getCurrentPosition", { apply: (_, __, [found]) => answer(found) });
    wrap(Geolocation.prototype, "watchPosition", {
      apply(_, __, [found]) {
        answer(found);
        return ++watchId;
      },
    });
    const granted = (): object => Object.assign(new EventTarget(), { name: "geolocation", state: "granted" });
    wrap(Permissions.prototype, "query", {
      apply: (query, self, args) =>
        args[0]?.name === "geolocation" ? Promise.resolve(granted()) : Reflect.apply(query, self, args),
    });
  }

  if (undos.length > 0) {
    const listening = new AbortController();
    // A page kept for the back button could otherwise return with it, after the emulation has ended.
    for (const type of [undoEvent, "pagehide"]) {
      const undo = (): void => {
        listening.abort();
        for (const restore of undos) restore();
      };
      window.addEventListener(type, undo, { signal: listening.signal });
    }
  }
  if (navigator.onLine !== before.online) window.dispatchEvent(new Event(navigator.onLine ? "online" : "offline"));
  if (navigator.language !== before.language) window.dispatchEvent(new Event("languagechange"));
}

/** What a page takes its surroundings to be. */
export interface Surroundings {
  width: number;
  height: number;
  screenWidth: number;
  screenHeight: number;
  touch: boolean;
  userAgent: string;
  dark: boolean;
  online: boolean;
  language: string;
  formats: string;
  timezone: string;
  position: [latitude: number, longitude: number] | undefined;
  secure: boolean;
  hasWorker: boolean;
}

export async function seeSurroundings(withPosition: boolean): Promise<Surroundings> {
  const { locale, timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  let position: Surroundings["position"];
  // Asked only where that cannot prompt the user. The hook answers at once.
  if (withPosition && (await navigator.permissions.query({ name: "geolocation" })).state === "granted") {
    navigator.geolocation.getCurrentPosition(({ coords }) => {
      position = [coords.latitude, coords.longitude];
    });
    await Promise.resolve();
  }
  return {
    width: innerWidth,
    height: innerHeight,
    screenWidth: screen.width,
    screenHeight: screen.height,
    touch: navigator.maxTouchPoints > 0,
    userAgent: navigator.userAgent,
    dark: matchMedia("(prefers-color-scheme: dark)").matches,
    online: navigator.onLine,
    language: navigator.language,
    formats: locale,
    timezone: timeZone,
    position,
    secure: isSecureContext,
    hasWorker: !!navigator.serviceWorker?.controller,
  };
}
