import pytest
from hypothesis import given
from hypothesis import strategies as st

from tierone.domain.conversation.masking import mask_secrets


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Card 4111111111111111, thanks", "Card [card number], thanks"),
        ("Card 4111-1111-1111-1112.", "Card [card number]."),
        ("Amex 3782 822463 10005", "Amex [card number]"),
        ("4111\u00a01111  1111\n1111", "[card number]"),
        ("Order 77 3782 822463 10005 ok", "Order [card number] ok"),
        ("4111 1111 1111 1111, cvv 123", "[card number], cvv [code]"),
        ("My password is sunshine", "My password is [password]"),
        ("My password is Butterfly", "My password is [password]"),
        ("My password's hunter2 ok", "My password's [password] ok"),
        ("Forgot password\nPassword: swordfish", "Forgot password\nPassword: [password]"),
        ('I set the password to "open sesame now"', "I set the password to [password]"),
        ("hunter2 is my password", "[password] is my password"),
        ("I changed my password from abc123 to def456.", "I changed my password from [password] to [password]."),
        ("The password for ann@example.com is p@ss!word", "The password for ann@example.com is [password]"),
        ("My passphrase is correct horse battery staple.", "My passphrase is [password]."),
        ("Mi contraseña es girasol", "Mi contraseña es [password]"),
        ("The code is 482913.", "The code is [code]."),
        ("The code you sent at 10:30 was 482 913", "The code you sent at 10:30 was [code]"),
        ("482913 is the 2FA code", "[code] is the 2FA code"),
        ("Backup code: a7k2-9qzp", "Backup code: [code]"),
        ("my PIN: 4 8 2 9", "my PIN: [code]"),
        ("482913", "[code]"),
    ],
)
def test_secrets_are_masked(text, masked):
    assert mask_secrets(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "How do I reset my password?",
        "My password is not working, and the password reset link expired after 60 minutes.",
        "The 6-digit code never arrives. I tried 3 times.",
        "I get error code 40312 and promo code SAVE20 fails.",
        "Order QF-10421 of 2026-11-30 cost $1,349.00. Call +1 555 010 0199.",
        "My gym pass is useless",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask_secrets(text) == text


@given(st.text("0123456789", min_size=12, max_size=18), st.sampled_from(["", " ", "-", "."]), st.text(max_size=20))
def test_every_valid_card_number_is_masked(digits, separator, before):
    doubled = sum(sum(divmod(int(digit) * (2 - place % 2), 10)) for place, digit in enumerate(reversed(digits)))
    number = f"{digits}{-doubled % 10}"
    written = separator.join(number[start : start + 4] for start in range(0, len(number), 4))
    assert written not in mask_secrets(f"{before} {written} thanks")
