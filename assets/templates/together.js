/** One factory that starts several, and calls their hooks in turn as OpenCode 1 does. */
export const together = (factories) => async (input, options) => {
  const all = {}
  for (const factory of factories) {
    for (const [name, hook] of Object.entries((await factory(input, options)) ?? {})) {
      const earlier = all[name]
      if (!earlier || !hook) all[name] = earlier || hook
      else if (typeof hook !== "function") all[name] = { ...earlier, ...hook }
      else if (name === "event") all[name] = (event) => Promise.all([earlier(event), hook(event)])
      else all[name] = async (...args) => (await earlier(...args), hook(...args))
    }
  }
  return all
}
