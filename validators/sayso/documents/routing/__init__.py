"""From a task to the few current sections that it needs."""
