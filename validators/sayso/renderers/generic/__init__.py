"""Sites whose generator Sayso does not know."""
