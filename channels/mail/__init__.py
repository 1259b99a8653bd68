"""The mail channel works a mailbox over IMAP and replies over SMTP."""
