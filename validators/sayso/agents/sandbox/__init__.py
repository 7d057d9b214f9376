"""Running a command inside the limits that `srt` enforces. Sayso chooses the limits, and confines nothing itself."""
