export interface Description {
  type: string;
  /** JSON, or the start of it when `truncated`. */
  json: string;
  truncated: boolean;
}

/**
 * Writes any value as JSON, with readable strings for what JSON cannot hold, and stops at `maxChars`.
 * It is sent to pages as source text, so it refers to nothing outside itself, and it does without `JSON`,
 * which pages replace.
 */
export function describeValue(root: unknown, maxChars: number, maxDepth: number): Description {
  // biome-ignore lint/suspicious/noExplicitAny: values come from any realm, and are told apart by their tags
  type Any = any;
  const ancestors: unknown[] = [];
  const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);
  const escapes: Record<string, string> = { '"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };
  const quote = (text: string, room: number): string =>
    `"${text.slice(0, Math.max(0, room)).replace(/["\\]|[^ -\uffff]/g, (c) => escapes[c] ?? `\\u${(0x10000 + c.charCodeAt(0)).toString(16).slice(1)}`)}"`;

  const typeOf = (value: Any): string => {
    if (value === null) return "null";
    if (typeof value !== "object") return typeof value;
    if (Array.isArray(value)) return "array";
    const tag = tagOf(value);
    if (tag !== "Object" && typeof value.nodeType === "number" && typeof value.nodeName === "string") return "node";
    return tag === "DOMException" || value instanceof Error ? "error" : tag.toLowerCase();
  };

  const list = <Item>(
    items: Iterable<Item>,
    room: number,
    comma: string,
    each: (item: Item, room: number) => string,
  ) => {
    let text = "";
    for (const item of items) {
      if (text.length > room) break;
      text += (text && comma) + each(item, room - text.length);
    }
    return text;
  };

  const readable = (value: Any, type: string, room: number): string | undefined => {
    switch (type) {
      case "undefined":
      case "symbol":
      case "regexp":
      case "url":
      case "urlsearchparams":
        return String(value);
      case "bigint":
        return `${value}n`;
      case "function":
        return value === root ? Function.prototype.toString.call(value) : `[Function ${value.name || "anonymous"}]`;
      case "date":
        return Number.isNaN(value.getTime()) ? "Invalid Date" : value.toISOString();
      case "error":
        return `${value.name}: ${value.message}`;
      case "node": {
        if (value.nodeType !== 1) return `${value.nodeName} ${value.nodeValue ?? value.URL ?? ""}`.trim();
        const attributes = list<Attr>(value.attributes, room, "", (each) => ` ${each.name}="${each.value}"`);
        const text = value.textContent.trim().replace(/\s+/g, " ");
        const end = value.firstChild ? `${text.length > 80 ? `${text.slice(0, 80)}…` : text}</${value.localName}>` : "";
        return `<${value.localName}${attributes}>${end}`;
      }
      case "map": {
        const entry = ([key, item]: Any, left: number) => `${write(key, left)} => ${write(item, left)}`;
        return `Map(${value.size}) {${list(value, room, ", ", entry)}}`;
      }
      case "set":
        return `Set(${value.size}) {${list(value, room, ", ", write)}}`;
      case "arraybuffer":
        return `ArrayBuffer(${value.byteLength})`;
      default:
        return /^(window|promise|weak|(async)?generator)|async ?iterator$/.test(type) ? `[${tagOf(value)}]` : undefined;
    }
  };

  const structure = (value: Any, type: string, room: number): string => {
    if (type !== "array" && typeof value.toJSON === "function") return write(value.toJSON(), room);
    const member = (key: string, left: number) => `${quote(key, left)}:${guarded(() => read(key, left), left)}`;
    // A style lists only the names of its properties.
    const isStyle = /^css(2|style)?(declaration|properties)$/.test(type);
    const read = (key: string, left: number): string => write(isStyle ? value.getPropertyValue(key) : value[key], left);
    if (isStyle) return `{${list<string>(value, room, ",", member)}}`;
    if (type === "dataview") return write(new Uint8Array(value.buffer, value.byteOffset, value.byteLength), room);
    if (/^(number|boolean|string)$/.test(type)) return write(value.valueOf(), room);
    if (type === "array" || (type !== "object" && typeof value[Symbol.iterator] === "function")) {
      return `[${list(value, room, ",", write)}]`;
    }
    const keys = Object.keys(value);
    // The browser's own objects keep their data in getters on the prototype.
    if (type !== "object")
      for (const key in value) if (!keys.includes(key) && typeof value[key] !== "function") keys.push(key);
    return `{${list(keys, room, ",", member)}}`;
  };

  const guarded = (attempt: () => string, room: number): string => {
    try {
      return attempt();
    } catch (error) {
      return quote(`[Unreadable: ${(error as Error | undefined)?.message}]`, room);
    }
  };

  const write = (value: Any, room: number): string => {
    if (typeof value === "string") return quote(value, room);
    if (value === null || typeof value === "boolean") return `${value}`;
    if (typeof value === "number")
      return Object.is(value, -0) ? '"-0"' : value - value === 0 ? `${value}` : `"${value}"`;
    if (ancestors.includes(value)) return '"[Circular]"';
    if (ancestors.length >= maxDepth) return `"[Deeper than ${maxDepth} levels]"`;
    ancestors.push(value);
    const json = guarded(() => {
      const type = typeOf(value);
      const text = readable(value, type, room);
      if (text === undefined) return structure(value, type, room);
      return quote(type === "undefined" && ancestors.length > 1 ? "[undefined]" : text, room);
    }, room);
    ancestors.pop();
    return json;
  };

  let type = "object";
  try {
    type = typeOf(root);
  } catch {
    // A window of another origin, or a revoked proxy. `write` says so.
  }
  const json = write(root, maxChars);
  return { type, json: json.slice(0, maxChars), truncated: json.length > maxChars };
}
