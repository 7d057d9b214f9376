"""The engine for rules. The rules themselves live with their subjects."""
