"""What leaves the repository: the site, and a last check of any folder before it is published."""
