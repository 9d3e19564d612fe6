// Lets Node import TypeScript: `node --import ./register.js file.ts`.
import { register } from "node:module"

register("./src/platform/node-hooks.js", import.meta.url)
