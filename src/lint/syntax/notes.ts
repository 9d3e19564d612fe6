import type { Module } from "./module.ts"
import type { Node } from "./nodes.ts"
import type { Variable } from "./scope.ts"
import type { Member } from "./values.ts"

/** What has been worked out about a node. */
interface Notes {
  module?: Module
  own?: Node[]
  variable?: Variable
  values?: Node[]
  members?: Member[]
}

/** Notes are kept on the nodes themselves: with WeakMaps, collecting garbage took longer than parsing. */
export function notesOn(node: Node): Notes {
  return node as Notes
}
