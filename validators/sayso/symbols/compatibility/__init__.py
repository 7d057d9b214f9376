"""What every language shares in telling whether code that was written against one declaration works with another."""
