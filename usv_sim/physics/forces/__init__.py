"""One file per cause. Each force is a wrench about the body origin, in body axes."""
