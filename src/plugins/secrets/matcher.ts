/** Text to hide. Its first `keep` characters only tell where it is, and stay. */
export interface Needle {
  text: string
  keep: number
  marker: string
  /** Whether a random-looking part of it is hidden too, as when a line is cut short or wrapped. */
  inParts?: boolean
}

interface Match {
  needle: Needle
  start: number
  end: number
}

export const SHORTEST_NEEDLE = 6
const GRAM = 4
/** Every needle covers a whole gram that starts at a multiple of this, so only those are looked at. */
const STRIDE = SHORTEST_NEEDLE - GRAM + 1
const SHORTEST_PART = 12
/** A gram that more needles share is no sign of any one of them, and would slow the search. */
const MOST_RIVALS = 2
const GRAM_BITS = 18
/** Random text keeps changing between digits, small letters and capitals. A prefix such as `sk-ant-api03-` does not. */
const CHANGE = /[A-Za-z](?=\d)|\d(?=[A-Za-z])|[a-z](?=[A-Z])/g

const gramAt = (text: string, at: number): number =>
  Math.imul(
    text.charCodeAt(at) ^
      (text.charCodeAt(at + 1) << 8) ^
      (text.charCodeAt(at + 2) << 16) ^
      (text.charCodeAt(at + 3) << 24),
    0x9e3779b1,
  ) >>>
  (32 - GRAM_BITS)

/** What `text` shares with the needle around `at`, where the needle's `offset` is, if that is enough to hide. */
function matchAround(text: string, at: number, needle: Needle, offset: number): Match | undefined {
  const shift = at - offset
  if (shift >= 0 && text.startsWith(needle.text, shift))
    return { needle, start: shift + needle.keep, end: shift + needle.text.length }
  if (!needle.inParts) return undefined
  let [start, end] = [at, at]
  while (text.charCodeAt(end) === needle.text.charCodeAt(end - shift)) end++
  if (end - at < GRAM) return undefined
  while (text.charCodeAt(start - 1) === needle.text.charCodeAt(start - 1 - shift)) start--
  const isTelling = end - start >= SHORTEST_PART && (text.slice(start, end).match(CHANGE)?.length ?? 0) >= 3
  return isTelling ? { needle, start, end } : undefined
}

/** Finds any number of needles in one pass over a text. */
export class Matcher {
  readonly #known = new Map<string, Needle>()
  readonly #seenGrams = new Uint8Array(1 << GRAM_BITS)
  readonly #byGram = new Map<number, { needle: Needle; offset: number }[]>()

  add(needle: Needle): void {
    if (needle.text.length < SHORTEST_NEEDLE || this.#known.has(needle.text)) return
    this.#known.set(needle.text, needle)
    this.#index(needle, this.#rarestPlace(needle.text), Infinity)
    if (!needle.inParts) return
    // Any part that is long enough covers one of these places.
    for (let at = 0; at + SHORTEST_NEEDLE <= needle.text.length; at += SHORTEST_PART - SHORTEST_NEEDLE + 1)
      this.#index(needle, at, MOST_RIVALS)
  }

  #index(needle: Needle, first: number, mostRivals: number): void {
    for (let offset = first; offset < first + STRIDE; offset++) {
      const gram = gramAt(needle.text, offset)
      this.#seenGrams[gram] = 1
      const candidates = this.#byGram.get(gram) ?? []
      if (candidates.length <= mostRivals) candidates.push({ needle, offset })
      this.#byGram.set(gram, candidates)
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
    const found: Match[] = []
    const seenGrams = this.#seenGrams
    for (let at = 0; at + GRAM <= text.length; at += STRIDE) {
      const gram = gramAt(text, at)
      if (seenGrams[gram] === 0) continue
      for (const { needle, offset } of this.#byGram.get(gram) ?? []) {
        const last = found.at(-1)
        if (last?.needle === needle && at - offset + needle.text.length === last.end) continue
        const match = matchAround(text, at, needle, offset)
        if (match) found.push(match)
      }
    }
    if (found.length === 0) return text
    let result = ""
    let copied = 0
    for (const { start, end, needle } of found.sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (start >= copied) result += text.slice(copied, start) + needle.marker
      copied = Math.max(copied, end)
    }
    return result + text.slice(copied)
  }
}
