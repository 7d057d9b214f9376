"""What every other package needs: errors, findings, settings, the cache, files and processes."""
