import type { Check } from "./check.ts"

/** OpenCode keeps running the version that it cached first, even for `name@latest`. */
export const staleCaches: Check = ({ plugins, generation }, { updates }) => {
  for (const { source, findings, version, name } of plugins) {
    const update = updates.find(({ spec, status }) => spec === source.target && status === "outdated")
    if (!update || (!update.stale.includes(generation) && version === update.available)) continue
    const message = `the cache holds ${version ?? update.installed}, and ${update.available} is out`
    findings.push({ check: "stale-cache", severity: "warning", message, fix: `Run "plugspan update ${name}".` })
  }
}
