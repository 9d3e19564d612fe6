/** The file that Bun finds for an absolute path: as it is, with an extension, as TypeScript, or as a folder's index. */
export function localFile(name: string, isKnown?: (file: string) => boolean): string | undefined
