// JavaScript, because Node's module hooks use it before TypeScript is loadable.
import { existsSync, statSync } from "node:fs"
import path from "node:path"

const EXTENSIONS = [".tsx", ".ts", ".jsx", ".mts", ".mjs", ".js", ".cts", ".cjs", ".json"]

export function localFile(name) {
  const choices = [
    name,
    ...EXTENSIONS.map((extension) => name + extension),
    name.replace(/\.([cm]?)js(x?)$/, ".$1ts$2"),
    ...EXTENSIONS.map((extension) => path.join(name, `index${extension}`)),
  ]
  return choices.find((file) => existsSync(file) && statSync(file).isFile())
}
