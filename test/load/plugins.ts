import type { V1Plugin } from "../../src/contract/plugins.ts"

/** An OpenCode 1 plugin whose factory gives back its tag and options. */
export const v1 = (tag: string, head = "") =>
  `${head}\nexport const Plugin = async (_, options) => ({ tag: ${JSON.stringify(tag)}, ...options })\n`
export const v2 = (id: string, head = "") => `${head}\nexport default { id: ${JSON.stringify(id)}, setup() {} }\n`
export const dual = (id: string, head = "") =>
  `${head}\nexport default { id: ${JSON.stringify(id)}, setup() {}, server: async () => ({ tag: ${JSON.stringify(id)} }) }\n`

export const started = ({ plugins }: { plugins: V1Plugin[] }) =>
  Promise.all(plugins.flatMap(({ factories, options }) => factories.map((factory) => factory({} as never, options))))

export const names = ({ plugins }: { plugins: { name: string }[] }) => plugins.map(({ name }) => name)
export const causes = ({ problems }: { problems: { subject: string; cause: string }[] }) =>
  Object.fromEntries(problems.map(({ subject, cause }) => [subject, cause]))
