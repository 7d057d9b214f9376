"""GitHub, which shows every document that no other renderer claims."""
