// JavaScript, because Node's module hooks use it before TypeScript is loadable.
import { existsSync, statSync } from "node:fs"
import path from "node:path"

const EXTENSIONS = [".tsx", ".ts", ".jsx", ".mts", ".mjs", ".js", ".cts", ".cjs", ".json"]

const isOnDisk = (file) => existsSync(file) && statSync(file).isFile()

export function localFile(name, isKnown = () => false) {
  const isFile = (file) => isKnown(file) || isOnDisk(file)
  if (isFile(name)) return name
  const withExtension = (base) => {
    const extension = EXTENSIONS.find((each) => isFile(base + each))
    return extension && base + extension
  }
  const typeScript = name.replace(/\.([cm]?)js(x?)$/, ".$1ts$2")
  const asTypeScript = () => (typeScript !== name && isFile(typeScript) ? typeScript : undefined)
  return withExtension(name) ?? asTypeScript() ?? withExtension(path.join(name, "index"))
}
