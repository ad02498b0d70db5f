"""Questions about suites and runs: can they be trusted, and what should be done next."""
