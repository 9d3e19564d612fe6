// On its own, so that the types of plugspan/testing need no package of OpenCode.
export type Generation = "v1" | "v2"
