"""What every step uses: errors, limits, paths, file stats and atomic writes."""
