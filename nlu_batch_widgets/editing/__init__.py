"""Changing a suite case by case, and merging the changes with a colleague's."""
