"""The file formats: validated models of vessel, world and scenario YAML."""
