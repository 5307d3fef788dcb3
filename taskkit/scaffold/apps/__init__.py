"""An app's files, in the form that each phone takes."""
