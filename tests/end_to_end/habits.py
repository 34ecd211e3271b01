"""What each habit must have left behind in a game, so that none passes by never being met."""

from tests.servers import profiles


def assert_habit_was_met(community, kind):
    profile, referee = community.profile, community.referee
    posts = [mail for mail in community.subscriber.inbox if mail.header("X-Spoonbot")]
    alerts = " ".join(
        " ".join(mail.text.split()) for mail in referee.inbox if "attention" in mail.subject
    )
    assert bool(community.confirmations) == profile.holds_mail
    warned = isinstance(profile, profiles.AddsItselfToReplyTo) and kind == "dipnomicy"
    assert alerts.count("sends replies to itself") == warned
    assert ("goes to the whole list" in posts[-1].text) == warned
    assert alerts.count("will not give me one message") == isinstance(
        profile, profiles.WithholdsOneMessage
    )
    assert "given up" not in alerts
    if warned:
        assert "goes to the whole list" in posts[-1].message.get_body(("html",)).get_content()
        assert "publishes its orders" in community.spoonbot("check")
    if isinstance(profile, profiles.ReplacesMessageId):
        assert posts[-1].id.endswith("@provider.example.org>")
    if isinstance(profile, profiles.MungesFromInGerman):
        assert "Moth über " in " ".join(m.header("From") for m in community.subscriber.inbox)
    if isinstance(profile, profiles.SplitsAuthenticationResults):
        assert "OK      Proof" in community.spoonbot("check")
