// The parts of oxc-parser's raw transfer that it exports without types.
declare module "oxc-parser/src-js/bindings" {
  import type { ParserOptions } from "oxc-parser"

  export function createBuffer(): ArrayBuffer
  export function commitBuffer(buffer: ArrayBuffer, from: number): void
  export function parseRawSync(
    file: string,
    buffer: ArrayBuffer,
    sourceStart: number,
    sourceBytes: number,
    options: ParserOptions,
  ): void
}

declare module "oxc-parser/src-js/generated/constants" {
  export const ACTIVE_SIZE: number
  export const BUFFER_SIZE: number
  export const COMMITTED_START_POINTER_POS: number
  export const DATA_POINTER_POS_32: number
  export const SOURCE_ALIGNMENT: number
  export const SOURCE_PADDING: number
}

declare module "oxc-parser/src-js/generated/deserialize/js" {
  import type { ParseResult } from "oxc-parser"

  export function deserialize(
    buffer: Uint8Array & { int32: Int32Array; float64: Float64Array },
    text: string,
    sourceStart: number,
    sourceBytes: number,
  ): ParseResult
}
