/** One script for each piece of the shell's grammar. */
export const SCRIPTS = [
  "A=$(echo a) ls; export B=`id`; unset C; export D=1 > f; E=1 > g; 2>h echo a; echo a",
  "cd /usr && ls; cd $X; pushd sub",
  "{ echo a; } 2>&1; (echo b) >f 2>g; echo c & echo d |& cat",
  "[[ $(echo a) =~ ^(a|b)$ && x < y ]] && [ -f x ]; ((x = 1 << 2)); a=(1 $(echo 2))",
  "cat <<EOF\n$(echo inner)\nEOF",
  "cat <<'A' <<-B > f\n$(echo a)\nA\n\tb\n\tB\ncat <<C | wc\nc\nC",
  "while read l; do echo $l; done <<E\na\nE",
  "git commit -m \"$(cat <<'EOF'\nit's (a\nEOF\n)\"",
  "for i in $(echo 1); do echo $i; done < f; for ((i = 0; i < $(echo 2); i++)); do ls; done",
  "f() { echo a; }; function g { echo b; }; time ls; time { echo c; }; ! echo d",
  "case $(echo a) in a|b) echo x;; (c) echo y;& *) echo z;; esac",
  "if true; then echo a; elif false; then echo b; else echo c; fi",
  "diff <(echo a) ${X:-$(echo b)} \"${X:-'$(echo c)'}\" $((1 + $(echo 2))) $((echo d) ) <<< $(echo e)",
  "echo `echo \\`echo a\\`` $'b\\'; c' 'd; e' @(f|g) \\\n h # it's\nls",
]
