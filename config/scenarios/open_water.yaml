version: 1
description: One patrol boat at rest on a calm, endless sea, waiting for commands.
vessels:
  usv: {model: patrol}
