from tests.support.human import text_of


async def test_a_bot_without_access_can_post_and_is_told_where_access_is_turned_on(make_bot, human):
    bot = await make_bot(access=False)
    reply = await bot.send_message("<script>May I browse?</script>")
    assert f"Browser Access is off for this Bot. Ask a Human to turn it on at {bot.host.url}" in (
        reply.text
    )
    page = await human.read(f"/bots/{bot.name}/messages/")
    assert "<script>May I browse?</script>" in text_of(page)
    assert "<script>May" not in page
    await human.set_access(bot, True)
    assert "Browser Access is on" in (await bot.send_message("Thanks")).text


async def test_a_humans_messages_ride_once_on_the_next_result(bot, make_bot, human):
    sibling, other = await make_bot(of=bot), await make_bot()
    for text in ("Use the blue one", "And hurry"):
        await human.say(bot, text)
    heard = await sibling.notification("notifications/human_message")
    assert heard.params["text"] == "Use the blue one"
    assert (await other.do("browser_files")).messages == []
    result = await bot.do("browser_files")
    assert [each["text"] for each in result.messages] == ["Use the blue one", "And hurry"]
    assert [block["text"] for block in result.content] == [
        "No files.",
        "admin wrote in the Bot DM: Use the blue one\nadmin wrote in the Bot DM: And hurry",
    ]
    assert (await sibling.do("browser_files")).messages == []


async def test_a_message_rides_on_a_refusal_too(make_bot, human):
    bot = await make_bot(allowed=False)
    call = bot.start("browser_files")
    await human.say(bot, "Not today")
    await human.deny(bot)
    assert ((await call).code, (await call).messages[0]["text"]) == ("denied", "Not today")
