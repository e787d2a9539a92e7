from .policy import policy


def fine_for(due, returned):
    chargeable = max(0, (returned - due).days - policy.grace_days)
    return min(chargeable * policy.daily_fine, policy.fine_cap)


def money(cents):
    return f"EUR {cents / 100:.2f}"
