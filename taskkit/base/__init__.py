"""What every layer needs: errors, reading and writing files, bundled data."""
