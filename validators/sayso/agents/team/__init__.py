"""A private line between agents on different machines, over the git remote that they already share."""
