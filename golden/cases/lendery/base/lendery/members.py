import secrets


def check_character(digits):
    value = sum(int(d) * w for d, w in zip(digits, range(9, 1, -1))) % 11
    return "X" if value == 10 else str(value)


def new_card():
    digits = f"{secrets.randbelow(10**8):08d}"
    return digits + check_character(digits)


def is_valid_card(card):
    return len(card) == 9 and card[:8].isdigit() and card[8] == check_character(card[:8])


def enrol(store, name, email):
    return store.write(
        "insert into members (name, email, card) values (?, ?, ?)", name, email.lower(), new_card()
    )
