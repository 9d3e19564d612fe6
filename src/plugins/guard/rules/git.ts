import { LEAVE_TO_USER, type Rule } from "./rule.ts"

export const GIT_RULES: Rule[] = [
  {
    id: "git.discard",
    why: "throws away uncommitted changes, which git cannot bring back",
    instead: "Set them aside with `git stash push`, or undo your own edits with the edit tool.",
    commands: [
      "git reset --hard",
      "git restore * !--staged|-S|--ours|--theirs",
      "git restore --worktree|-W",
      "git switch --discard-changes|--force|-f",
      "git checkout-index --force|-f !--prefix",
      "git read-tree --reset -u",
      "git worktree remove --force|-f",
      "git submodule deinit|update --force|-f",
    ],
  },
  {
    id: "git.clean",
    why: "deletes untracked files, which git cannot bring back",
    instead: "List them with `git clean -n` and delete those you made by name, or use `git stash push -u`.",
    commands: ["git clean !-n"],
  },
  {
    id: "git.stash",
    why: "deletes stashed work",
    instead: "Leave the stash, or apply it with `git stash pop`.",
    commands: ["git stash drop|clear"],
  },
  {
    id: "git.branch",
    why: "deletes a branch even if its commits are nowhere else",
    instead: "Use `git branch -d`, which deletes only merged branches.",
    commands: ["git branch -D !-r|--remotes", "git branch -d|--delete -f|--force", "git update-ref -d|--stdin"],
  },
  {
    id: "git.history",
    why: "rewrites history, or removes the means to recover it",
    instead: `Add a commit that makes the change, such as with \`git revert\`. ${LEAVE_TO_USER}`,
    commands: [
      "git filter-branch|filter-repo !--analyze",
      "git-filter-repo|git_filter_repo|bfg !--analyze",
      "git reflog expire|delete|drop !-n",
      "git gc --prune=now|--prune=all",
      "git gc now --prune",
      "git prune !-n",
      "git lfs migrate import|export",
    ],
  },
  {
    id: "git.force-push",
    why: "overwrites commits on the remote, other people's included",
    instead: "Pull with --rebase and push again, or use --force-with-lease on a branch of your own.",
    commands: ["gh repo sync --force"],
  },
  {
    id: "git.delete-remote",
    why: "deletes a branch, tag, release or repository that others may use",
    instead: LEAVE_TO_USER,
    commands: ["gh|glab repo|release delete", "gh api -X|--method DELETE *repos/* !*/comments/*|*/labels/*|*/caches*"],
  },
]
