from taskkit.cli.main import main

if __name__ == "__main__":
    try:
        main()
    finally:
        # CPython notes a Ctrl-C in code run from a string, as a dataclass's is, even if it is then handled,
        # and `-m` would end by the signal instead of our status. Running another string clears the note.
        exec("")
