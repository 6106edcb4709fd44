"""The errors that bad input raises. Each message names the cause and, where there is one, the remedy."""


class UsvSimError(Exception):
    """The base of every error that a user can mend."""


class ConfigError(UsvSimError):
    """A scenario, vessel or world cannot be used as it is written."""


class CommandError(UsvSimError):
    """A command was refused, and nothing changed."""


class SimulationError(UsvSimError):
    """A run cannot go on."""
