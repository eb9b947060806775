import httpx
import pytest

from browser_plugin import limits
from tests.support.gate import audited
from tests.support.host import PATIENCE
from tests.support.human import NO_TLS


@pytest.fixture
async def api(bot):
    async with httpx.AsyncClient(
        base_url=f"{bot.host.url}/api/files/",
        headers={"Authorization": f"Bearer {bot.token}"},
        verify=NO_TLS,
        trust_env=False,
        timeout=PATIENCE,
    ) as client:
        yield client


async def test_a_file_comes_back_as_it_went_in_and_only_as_an_attachment(bot, api):
    content = b"<script>alert(1)</script>" + bytes(range(256)) * 20_000
    put = await api.put("new/pägé.html", content=content)
    assert (put.status_code, put.json()) == (201, {"path": "new/pägé.html", "size": len(content)})
    assert (bot.files_folder / "new/pägé.html").read_bytes() == content
    got = await api.get("new/pägé.html")
    assert got.content == content
    assert got.headers["Content-Type"] == "application/octet-stream"
    assert got.headers["Content-Disposition"].startswith("attachment")
    assert [file["path"] for file in (await api.get("")).json()["files"]] == ["new/pägé.html"]
    assert (await api.delete("new/pägé.html")).status_code == 204
    assert (await api.get("new/pägé.html")).status_code == 404
    assert list(bot.files_folder.iterdir()) == []
    row = (await audited(bot, "file_put"))[0]
    assert "text/html" in str(row["summary"])
    assert "new" not in str(row)


async def test_files_need_the_token_and_access(bot, api, human):
    assert (await api.put("a", content=b"a")).status_code == 201
    assert (await human.get("/api/files/a")).status_code == 401
    assert (await api.get("a", headers={"Authorization": "Bearer wrong"})).status_code == 401
    await human.set_access(bot, False)
    assert (await api.get("a")).json()["code"] == "access_off"


async def test_no_path_leads_out_of_the_bots_own_folder(bot, api, human, tmp_path):
    (tmp_path / "theirs").write_text("kept")
    await human.share_folder(bot, tmp_path)
    (bot.files_folder / "door").symlink_to(tmp_path)
    absolute = str(tmp_path / "theirs").replace("/", "%2F")
    for path in ("%2E%2E%2F%2E%2E%2Fsecret_key", absolute, "door/theirs", "a%00b", "%2E"):
        for method in ("GET", "PUT", "DELETE"):
            response = await api.request(method, path, content=b"changed")
            assert (response.status_code, response.json()["code"]) == (400, "file_refused")
    assert (tmp_path / "theirs").read_text() == "kept"


async def test_a_file_past_the_limit_is_refused_and_the_old_one_is_kept(api):
    await api.put("file", content=b"old")
    assert (await api.put("file", content=bytes(limits.FILE_BYTES + 1))).status_code == 413
    assert (await api.get("file")).content == b"old"


async def test_a_full_folder_takes_no_more_until_something_goes(bot, api):
    with (bot.files_folder / "ballast").open("wb") as ballast:
        ballast.truncate(limits.FOLDER_BYTES)
    assert (await api.put("more", content=b"x")).json()["code"] == "folder_full"
    assert (await api.put("ballast", content=b"x")).status_code == 201
    assert (await api.put("more", content=b"x")).status_code == 201
