// Stands in for @opencode/plugin where that is not installed.
export const define = (definition) => definition
export const Plugin = { define }
export const Rpc = { define }
