import pytest
import websockets


async def test_a_token_is_stored_only_as_a_hash(bot):
    stored = b"".join(path.read_bytes() for path in bot.host.home.glob("*.db*"))
    assert bot.name.encode() in stored
    for secret in (bot.token, bot.resume):
        assert secret.encode() not in stored
        assert secret not in bot.host.log


async def test_a_wrong_token_or_another_sites_page_opens_no_socket(bot, wire):
    await wire(bot)
    for wrong in ({"token": bot.token[:-1]}, {"origin": "http://127.0.0.1:1"}):
        with pytest.raises(websockets.InvalidStatus, match="403"):
            await wire(bot, **wrong)


async def test_a_bots_socket_opens_only_under_a_name_of_the_hosts(bot):
    def connect(name):
        headers = {"Authorization": f"Bearer {bot.token}"}
        way = {"host": "127.0.0.1", "port": bot.host.port, "proxy": None}
        return websockets.connect(f"ws://{name}/ws/bot/", additional_headers=headers, **way)

    await (await connect("localhost")).close()
    with pytest.raises(websockets.InvalidStatus, match="400"):
        await connect("rebound.test")


async def test_rotation_drops_the_sockets_and_ends_sessions_and_cards(bot, human, wire):
    socket, idle = await wire(bot), await wire(bot)
    await socket.open()
    call, secret = await socket.start("browser_files"), bot.resume
    await human.card(bot)
    token = await human.rotate_token(bot)
    assert await socket.code(call) == "session_ended"
    assert (await socket.close_code(), await idle.close_code()) == (4401, 4401)
    assert await human.cards(bot) == []
    with pytest.raises(websockets.InvalidStatus, match="403"):
        await wire(bot)
    assert not (await (await wire(bot, token)).open(resume=secret))["resumed"]


async def test_a_deleted_bot_leaves_nothing_to_a_new_bot_of_its_name(bot, make_bot, human, wire):
    socket = await wire(bot)
    await socket.open()
    call = await socket.start("browser_files")
    await human.always_allow(bot)
    assert await socket.code(call) == "ok"
    await bot.put_file("private.txt", b"mine")
    await human.delete_bot(bot)
    assert await socket.close_code() == 4401
    heir = await make_bot(name=bot.name, allowed=False)
    assert (await heir.files(), await human.rules(heir)) == ([], [])
    with pytest.raises(websockets.InvalidStatus, match="403"):
        await wire(bot)
