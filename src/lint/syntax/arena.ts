// oxc-parser's raw transfer, with the trees of many files kept in its memory at once.
import type { ParseResult, ParserOptions } from "oxc-parser"
import { commitBuffer, createBuffer, parseRawSync } from "oxc-parser/src-js/bindings"
import {
  ACTIVE_SIZE,
  BUFFER_SIZE,
  COMMITTED_START_POINTER_POS,
  DATA_POINTER_POS_32,
  SOURCE_ALIGNMENT,
  SOURCE_PADDING,
} from "oxc-parser/src-js/generated/constants"
import { deserialize } from "oxc-parser/src-js/generated/deserialize/js"
import type { Source } from "../rule.ts"

/** Far more than the densest tree takes. The parser aborts when it runs out of room. */
const ROOM_PER_CHARACTER = 1000

interface Block {
  memory: ArrayBuffer
  views: Parameters<typeof deserialize>[0]
  /** Holds the offset below which the memory cannot be written to yet. */
  committed: Int32Array
}

function newBlock(): Block {
  const memory = createBuffer()
  const views = Object.assign(new Uint8Array(memory, 0, BUFFER_SIZE), {
    int32: new Int32Array(memory, 0, BUFFER_SIZE / 4),
    float64: new Float64Array(memory, 0, BUFFER_SIZE / 8),
  })
  return { memory, views, committed: new Int32Array(memory, COMMITTED_START_POINTER_POS, 1) }
}

/** The parser builds a tree downwards from its source text, so each file goes below the one before. */
export class Arena {
  readonly #encoder = new TextEncoder()
  #block = newBlock()
  #top = ACTIVE_SIZE

  /** No statement of the files parsed so far may be read after this. */
  clear(): void {
    this.#top = ACTIVE_SIZE
  }

  parse({ path, text }: Source, options: ParserOptions): ParseResult {
    if (this.#top < ACTIVE_SIZE && this.#top < (text.length + 1000) * ROOM_PER_CHARACTER) {
      this.#block = newBlock()
      this.clear()
    }
    const { memory, views, committed } = this.#block
    const size = Buffer.byteLength(text)
    const start = (this.#top - SOURCE_PADDING - size) & -SOURCE_ALIGNMENT
    if (start < (committed[0] as number)) commitBuffer(memory, start)
    this.#encoder.encodeInto(text, new Uint8Array(memory, start, size))
    parseRawSync(path, memory, start, size, options)
    // The result is the last thing that the parser allocates.
    this.#top = views.int32[DATA_POINTER_POS_32] as number
    return deserialize(views, text, start, size)
  }
}
