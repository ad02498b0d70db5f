"""What every service behind HTTP shares: checked settings, one connection layer, and explained failures."""
