import type * as V1 from "../../contract/v1.ts"
import type * as V2 from "../../contract/v2.ts"
import { configOf } from "../../load/config.ts"
import { parseQuickly, readDocumentsWith } from "../../load/documents.ts"

/** OpenCode 2 reports a broken config itself, so a bundle needs no parser that says where it is wrong. */
export async function userConfigAt({ directory, project }: V2.Context["location"]): Promise<V1.Config> {
  const documents = await readDocumentsWith(parseQuickly, "v1", { directory, worktree: project.directory }, [])
  return (await configOf(documents, [])).config
}
