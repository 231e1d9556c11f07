"""The parts of scripts/fix-oracle."""
