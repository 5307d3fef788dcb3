"""The goals that an app offers, each as a few lines of a program with the words that say them."""
