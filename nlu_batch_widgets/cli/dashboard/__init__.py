"""The Voila server behind `nlu-batch app`."""
