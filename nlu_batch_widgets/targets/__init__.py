"""Things to run a suite against."""
