"""The IMAP poller, the SMTP listener and the SMTP sender."""
