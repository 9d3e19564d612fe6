export interface Language {
  name: string
  /** What starts a comment that runs to the end of its line. */
  line?: Buffer
  block?: { open: Buffer; close: Buffer }
}

/** From "line-comment block-open block-close", with `-` for none, to the languages and their extensions. */
const BY_COMMENTS: Record<string, Record<string, string>> = {
  "// /* */": {
    TypeScript: "ts tsx mts cts",
    JavaScript: "js jsx mjs cjs",
    JSON: "json jsonc json5",
    C: "c h",
    "C++": "cc cpp cxx hh hpp hxx",
    "C#": "cs",
    Dart: "dart",
    Go: "go",
    Groovy: "groovy gradle",
    Java: "java",
    Kotlin: "kt kts",
    "Objective-C": "m mm",
    PHP: "php",
    "Protocol Buffers": "proto",
    Rust: "rs",
    Sass: "scss sass less",
    Scala: "scala",
    Solidity: "sol",
    Swift: "swift",
    Zig: "zig",
  },
  "- /* */": { CSS: "css" },
  "#": {
    Docker: "dockerfile",
    Elixir: "ex exs",
    GraphQL: "graphql gql",
    Julia: "jl",
    Make: "makefile mk cmake",
    Nix: "nix",
    Perl: "pl pm",
    Python: "py pyi",
    R: "r",
    Ruby: "rb rake gemfile",
    Shell: "sh bash zsh fish",
    TOML: "toml",
    YAML: "yaml yml",
  },
  "# /* */": { Terraform: "tf hcl" },
  "# <# #>": { PowerShell: "ps1 psm1" },
  "-- /* */": { SQL: "sql" },
  "-- --[[ ]]": { Lua: "lua" },
  "-- {- -}": { Haskell: "hs", Elm: "elm" },
  "- (* *)": { OCaml: "ml mli" },
  ";": { Clojure: "clj cljs cljc", Lisp: "lisp el scm" },
  "%": { Erlang: "erl hrl", TeX: "tex" },
  "// <!-- -->": { Astro: "astro", Svelte: "svelte", Vue: "vue" },
  "- <!-- -->": { HTML: "html htm", Markdown: "md mdx", XML: "xml svg" },
  "-": { Text: "txt rst" },
}

const BY_EXTENSION = new Map<string, Language>()
for (const [comments, languages] of Object.entries(BY_COMMENTS)) {
  const [line, open, close] = comments.split(" ").map((marker) => (marker === "-" ? undefined : Buffer.from(marker)))
  for (const [name, extensions] of Object.entries(languages)) {
    const language = { name, line, block: open && close && { open, close } }
    for (const extension of extensions.split(" ")) BY_EXTENSION.set(extension, language)
  }
}

const OTHER: Language = { name: "Other" }

export function languageOf(file: string): Language {
  const extension = file.slice(Math.max(file.lastIndexOf("."), file.lastIndexOf("/")) + 1)
  return BY_EXTENSION.get(extension.toLowerCase()) ?? OTHER
}
