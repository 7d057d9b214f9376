"""What a maintainer has to do, and what could not be looked at. The health page shows both."""
