"""VitePress sites."""
