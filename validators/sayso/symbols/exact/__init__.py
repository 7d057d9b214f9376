"""What Go and Java share in order to compare types and constants by what they mean."""
