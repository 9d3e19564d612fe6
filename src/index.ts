// What plugin authors import.
export { dualFromV1 } from "./bridge/dual/from-v1.ts"
export { dualFromV2 } from "./bridge/dual/from-v2.ts"
export { log, onTurn, type PluginContext, toast } from "./bridge/dual/helpers.ts"
export { dual } from "./bridge/dual/index.ts"
export type { DualPlugin } from "./bridge/dual/types.ts"
export type { LogLevel, Toast } from "./contract/reporter.ts"
export type { Turn, TurnState } from "./portable/turns.ts"
