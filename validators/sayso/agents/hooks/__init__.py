"""What Sayso does when an agent gets a prompt, calls a tool, or wants to stop."""
