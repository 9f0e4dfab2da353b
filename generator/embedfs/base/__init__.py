"""What every stage uses: errors, limits, paths, file stats and atomic writes."""
