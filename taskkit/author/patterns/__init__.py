"""Hard tasks: parts of programs from generators/patterns.toml, filled with what the apps' models offer."""
