import { LEAVE_TO_USER, type Rule } from "./rule.ts"

export const FILE_RULES: Rule[] = [
  {
    id: "delete.outside",
    why: "deletes files outside the project",
    instead: `Delete only inside the project or the temporary folder. ${LEAVE_TO_USER}`,
  },
  {
    id: "delete.project",
    why: "deletes the whole project",
    instead: "Name the files and folders that should go.",
  },
  {
    id: "delete.git",
    why: "destroys the repository's history",
    instead: "Change the repository through git's own commands, or clone it into a new folder.",
  },
  {
    id: "delete.unknown",
    why: "deletes folders whose paths cannot be known before it runs",
    instead: "Print the paths first, then delete them by name.",
  },
  {
    id: "delete.overwrite",
    why: "replaces the content of a file outside the project",
    instead: "Append with >>, or change only the lines that need it with the edit tool.",
  },
  {
    id: "disk.write",
    why: "writes straight to a disk",
    instead: `Write to an image file in the project. ${LEAVE_TO_USER}`,
  },
  {
    id: "disk.format",
    why: "erases a disk, a partition or a volume",
    instead: `Look with lsblk, or work on an image file. ${LEAVE_TO_USER}`,
    commands: [
      "diskutil erase*|zeroDisk|randomDisk|secureErase|partitionDisk|reformat",
      "diskutil apfs delete*|erase*",
      "cryptsetup luksFormat|luksErase|erase|luksKillSlot",
      "lvremove|vgremove|pvremove|lvreduce *",
      "zpool|zfs destroy|labelclear|rollback !-n",
      "zpool create -f",
      "btrfs subvolume delete",
      "mdadm --zero-superblock|--create",
      "nvme format|sanitize",
      "hdparm --security-erase*",
      "format-volume|clear-disk",
    ],
  },
  {
    id: "permissions.outside",
    why: "changes owners or permissions outside the project, which cannot be undone in one step",
    instead: `Change only the one file that needs it. ${LEAVE_TO_USER}`,
  },
  {
    id: "permissions.open",
    why: "opens files to every user, or locks their owner out",
    instead: "Give the narrowest mode that works, such as u+x or 600, to the files that need it.",
  },
  {
    id: "download.run",
    why: "runs code from the network that nobody has read",
    instead: "Use a package manager, or save the script, read it, and run it in a later command.",
  },
]
