import { createHash } from "node:crypto"
import type { Pet } from "../protocol/messages.ts"

const NAMES = `Acorn Bagel Basil Bean Biscuit Bramble Button Clover Cocoa Comet Crumb Dumpling Ember Fennel Fig Fudge
Ginger Gnocchi Hazel Jelly Juniper Kiwi Lentil Mango Maple Miso Mochi Muffin Nacho Noodle Nutmeg Olive Pebble Pepper
Pickle Pip Plum Poppy Pretzel Quince Radish Sesame Sprout Taco Tofu Truffle Waffle Wasabi`.split(/\s/)

/** Follows from the id, so that a pet survives a restart of the hub, and avoids the names that are taken. */
export function petFor(sessionID: string, taken: ReadonlySet<string>): Pet {
  const digest = createHash("sha256").update(sessionID).digest()
  const first = digest.readUInt16BE(0)
  for (let tries = 0; ; tries++) {
    const round = Math.floor(tries / NAMES.length)
    const name = `${NAMES[(first + tries) % NAMES.length]}${round > 0 ? ` ${round + 1}` : ""}`
    if (!taken.has(name)) return { name, look: digest.readUInt16BE(2) }
  }
}
