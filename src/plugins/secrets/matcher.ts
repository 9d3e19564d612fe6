/** Text to hide. Its first `keep` characters only tell where it is, and stay. */
export interface Needle {
  text: string
  keep: number
  marker: string
}

export const SHORTEST_NEEDLE = 6
const GRAM = 4
/** Every needle covers a whole gram that starts at a multiple of this, so only those are looked at. */
const STRIDE = SHORTEST_NEEDLE - GRAM + 1

const gramAt = (text: string, at: number): number =>
  Math.imul(
    text.charCodeAt(at) ^
      (text.charCodeAt(at + 1) << 8) ^
      (text.charCodeAt(at + 2) << 16) ^
      (text.charCodeAt(at + 3) << 24),
    0x9e3779b1,
  ) >>> 16

/** Finds any number of needles in one pass over a text. */
export class Matcher {
  readonly #known = new Map<string, Needle>()
  readonly #seenGrams = new Uint8Array(1 << 16)
  readonly #byGram = new Map<number, { needle: Needle; offset: number }[]>()

  add(needle: Needle): void {
    if (needle.text.length < SHORTEST_NEEDLE || this.#known.has(needle.text)) return
    this.#known.set(needle.text, needle)
    const first = this.#rarestPlace(needle.text)
    for (let offset = first; offset < first + STRIDE; offset++) {
      const gram = gramAt(needle.text, offset)
      this.#seenGrams[gram] = 1
      const candidates = this.#byGram.get(gram)
      if (candidates) candidates.push({ needle, offset })
      else this.#byGram.set(gram, [{ needle, offset }])
    }
  }

  /** Tokens share prefixes such as `sk-proj-`, so each is known by the part that the fewest others are known by. */
  #rarestPlace(text: string): number {
    let best = { place: 0, rivals: Infinity }
    for (let place = 0; place + SHORTEST_NEEDLE <= text.length && best.rivals > 0; place++) {
      let rivals = 0
      for (let at = place; at < place + STRIDE; at++) rivals += this.#byGram.get(gramAt(text, at))?.length ?? 0
      if (rivals < best.rivals) best = { place, rivals }
    }
    return best.place
  }

  /** Needles that overlap become one marker. */
  replace(text: string): string {
    const found: { start: number; end: number; marker: string }[] = []
    const seenGrams = this.#seenGrams
    for (let at = 0; at + GRAM <= text.length; at += STRIDE) {
      const gram = gramAt(text, at)
      if (seenGrams[gram] === 0) continue
      for (const { needle, offset } of this.#byGram.get(gram) ?? []) {
        const start = at - offset
        if (start < 0 || !text.startsWith(needle.text, start)) continue
        found.push({ start: start + needle.keep, end: start + needle.text.length, marker: needle.marker })
      }
    }
    if (found.length === 0) return text
    let result = ""
    let copied = 0
    for (const { start, end, marker } of found.sort((a, b) => a.start - b.start)) {
      if (start >= copied) result += text.slice(copied, start) + marker
      copied = Math.max(copied, end)
    }
    return result + text.slice(copied)
  }
}
