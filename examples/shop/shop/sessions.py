LIFETIME_MINUTES = 30


def is_expired(age_minutes: int) -> bool:
    return age_minutes >= LIFETIME_MINUTES
