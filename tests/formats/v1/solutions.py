VERSION = 1

SOLUTIONS = {
    "own.Lamp": [["lamp.toggle"]],
}
