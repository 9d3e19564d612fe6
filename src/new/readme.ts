import type { Plan } from "./scaffold.ts"

const CHECKS = `npm test            # on both OpenCodes, with no model and no key
REAL=1 npm test     # the same on the OpenCodes that are installed
npm run lint
npm run typecheck`

export function readme({ name, local }: Plan, summary: string): string {
  const intro = `# ${name}\n\n${summary}. Runs on OpenCode 1 and OpenCode 2.\n`
  if (local) {
    return `${intro}
OpenCode loads it from this folder. It needs the packages in \`.opencode/package.json\`.

\`\`\`sh
cd .opencode
npm install
${CHECKS}
\`\`\`
`
  }
  return `${intro}
## Install

Add it to \`opencode.json\`:

\`\`\`json
{ "plugin": ["${name}"] }
\`\`\`

## Develop

\`\`\`sh
npm install
${CHECKS}
npm run build       # then list this folder's path under "plugin" to try it
npm publish
\`\`\`

The build bundles plugspan into \`dist/\`, so the published package has no dependencies.
`
}
