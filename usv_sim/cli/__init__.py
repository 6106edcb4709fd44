"""The `usv-sim` command. Each file imports what is slow inside its command, so that `--help` is quick."""
