import { PillionError } from "../../api/contract/errors.ts";
import { shorten } from "../../api/contract/paging.ts";

export type Modifier = "Alt" | "Control" | "Meta" | "Shift";

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  /** What it types, if anything. */
  text: string | undefined;
  modifiers: Modifier[];
}

const named: Record<string, number> = {
  ...{
    Enter: 13,
    Tab: 9,
    Escape: 27,
    Backspace: 8,
    Delete: 46,
    Insert: 45,
    Space: 32,
    Home: 36,
    End: 35,
    PageUp: 33,
    PageDown: 34,
  },
  ...{ ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Shift: 16, Control: 17, Alt: 18, Meta: 91 },
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};

const aliases = new Map(
  Object.entries({
    ctrl: "control",
    cmd: "meta",
    command: "meta",
    option: "alt",
    esc: "escape",
    return: "enter",
    del: "delete",
    up: "arrowup",
    down: "arrowdown",
    left: "arrowleft",
    right: "arrowright",
  }),
);

/** A US keyboard's other keys: what each types without and with Shift, its code, and its number. */
const punctuation: [string, string, number][] = [
  ...[...")!@#$%^&*("].map((shifted, digit): [string, string, number] => [
    `${digit}${shifted}`,
    `Digit${digit}`,
    48 + digit,
  ]),
  [";:", "Semicolon", 186],
  ["=+", "Equal", 187],
  [",<", "Comma", 188],
  ["-_", "Minus", 189],
  [".>", "Period", 190],
  ["/?", "Slash", 191],
  ["`~", "Backquote", 192],
  ["[{", "BracketLeft", 219],
  ["\\|", "Backslash", 220],
  ["]}", "BracketRight", 221],
  ["'\"", "Quote", 222],
];

const isModifier = (name: string): name is Modifier => /^(Shift|Control|Alt|Meta)$/.test(name);

function namedKey(name: string, modifiers: Modifier[]): Key {
  const code = isModifier(name) ? `${name}Left` : name;
  return {
    key: name === "Space" ? " " : name,
    code,
    keyCode: named[name] as number,
    text: { Space: " ", Enter: "\r" }[name],
    modifiers,
  };
}

export function keyFor(character: string): Key {
  const name = { "\n": "Enter", "\t": "Tab", " ": "Space" }[character];
  if (name) return namedKey(name, []);
  const upper = character.toUpperCase();
  const [pair = "", code = "", keyCode = 0] = /^[a-z]$/i.test(character)
    ? [character.toLowerCase() + upper, `Key${upper}`, upper.charCodeAt(0)]
    : (punctuation.find(([types]) => types.includes(character)) ?? []);
  return { key: character, code, keyCode, text: character, modifiers: pair[1] === character ? ["Shift"] : [] };
}

/** A key going down or coming up, with the modifiers that are held from then on. */
export type Stroke = Key & { down: boolean };

/** The strokes of one press: its modifiers go down first, and come up last. */
export function strokesOf(pressed: Key): Stroke[] {
  const held = pressed.modifiers.filter((modifier) => modifier !== pressed.key);
  const own = isModifier(pressed.key) ? [pressed.key] : [];
  const stroke = (down: boolean) => (modifier: Modifier, index: number) => ({
    ...namedKey(modifier, held.slice(0, down ? index + 1 : index)),
    down,
  });
  return [
    ...held.map(stroke(true)),
    { ...pressed, modifiers: [...held, ...own], down: true },
    { ...pressed, modifiers: held, down: false },
    ...held.map(stroke(false)).reverse(),
  ];
}

/** What the key with a code such as `KeyA`, `Digit5` or `Slash` types. */
function characterOf(code: string): string | undefined {
  const letter = /^key([a-z])$/i.exec(code)?.[1]?.toLowerCase();
  return letter ?? punctuation.find(([, each]) => each.toLowerCase() === code.toLowerCase())?.[0][0];
}

function shifted(character: string): string {
  const upper = character.toUpperCase();
  return punctuation.find(([types]) => types[0] === character)?.[0][1] ?? ([...upper].length === 1 ? upper : character);
}

/** Reads a key as people write it, such as `Control+A` or `esc`. `userAgent` decides what `ControlOrMeta` is. */
export function parseKey(written: string, userAgent = ""): Key {
  const parts =
    written === " "
      ? [" "]
      : written
          .trim()
          .split(/\+(?!$)/)
          .map((part) => part.trim());
  const nameOf = (part: string): string | undefined => {
    const plain = part.toLowerCase().replace(/^(shift|control|alt|meta)left$/, "$1");
    if (/^(controlormeta|mod)$/.test(plain)) return userAgent.includes("Macintosh") ? "Meta" : "Control";
    return Object.keys(named).find((name) => name.toLowerCase() === (aliases.get(plain) ?? plain));
  };
  const given = parts.pop() as string;
  const last = characterOf(given) ?? given;
  const modifiers = parts.map(nameOf) as Modifier[];
  const name = nameOf(last);
  if (!modifiers.every(isModifier) || (!name && [...last].length !== 1)) {
    const known = Object.keys(named).filter((each) => !/^F\d/.test(each));
    throw new PillionError(
      "invalid_request",
      `"${shorten(written, 40)}" is not a key.`,
      `Use one character, a code such as KeyA or Digit5, F1 to F12, or ${known.join(", ")}, after any of Control+, Shift+, Alt+, Meta+ and ControlOrMeta+.`,
    );
  }
  const isShortcut = modifiers.some((each) => each !== "Shift");
  const character = modifiers.includes("Shift") ? shifted(last) : isShortcut ? last.toLowerCase() : last;
  const key = name ? namedKey(name, []) : keyFor(character);
  if ((isShortcut && /^Key[VCX]$/.test(key.code)) || (modifiers.length > 0 && name === "Insert")) {
    throw new PillionError(
      "unsupported",
      "The user's clipboard is not shared.",
      "Use fill or type to put text in, and text to get it out.",
    );
  }
  return { ...key, text: isShortcut ? undefined : key.text, modifiers: [...new Set([...modifiers, ...key.modifiers])] };
}
