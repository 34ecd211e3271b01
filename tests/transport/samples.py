def mail(number=0, body="I vote for 1.\r\n", headers=""):
    return f"From: moth@example.org\r\nSubject: {number}\r\n{headers}\r\n{body}".encode()
