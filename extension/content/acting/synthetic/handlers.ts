import type { ContentHandlers, SyntheticInputCalls } from "../../protocol.ts";
import { insert, press } from "./keyboard.ts";
import { click, hover, pickUp, putDown } from "./mouse.ts";
import { type SyntheticPlatform, useSyntheticPlatform } from "./platform.ts";

/** A platform that has no real input adds these to its own handlers. */
export function syntheticInputHandlers(platform: SyntheticPlatform): ContentHandlers<keyof SyntheticInputCalls> {
  useSyntheticPlatform(platform);
  return {
    hover,
    click,
    pickUp,
    putDown,
    press,
    insert,
  };
}
