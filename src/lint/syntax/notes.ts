import type { Module } from "./module.ts"
import type { Identifier, Node } from "./nodes.ts"
import type { Variable } from "./scope.ts"
import type { Member } from "./values.ts"

/** What has been worked out about a node. */
interface Notes {
  module?: Module
  own?: Node[]
  /** The identifiers of the same name in the same top-level statement. */
  namesakes?: Identifier[]
  /** That of an identifier. A scope has one only while the identifiers of its name are being resolved. */
  variable?: Variable | undefined
  values?: Node[]
  members?: Member[]
}

/** Notes are kept on the nodes themselves: with WeakMaps, collecting garbage took longer than parsing. */
export function notesOn(node: Node): Notes {
  return node as Notes
}
