"""What a Bot may read and upload."""

import io
import os

import pypdf
import pytest
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from browser_plugin import limits
from tests.support.gate import audited


def pdf_of(*pages, password=None):
    writer = pypdf.PdfWriter()
    font = {NameObject("/Subtype"): NameObject("/Type1")}
    font[NameObject("/BaseFont")] = NameObject("/Helvetica")
    fonts = DictionaryObject({NameObject("/F"): DictionaryObject(font)})
    for text in pages:
        page, content = writer.add_blank_page(300, 300), DecodedStreamObject()
        content.set_data(f"BT /F 12 Tf 20 200 Td ({text}) Tj ET".encode())
        page.replace_contents(content)
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    if password:
        writer.encrypt(password)
    writer.write(output := io.BytesIO())
    return output.getvalue()


async def read(bot, path, **more):
    return await bot.call("browser_files", path=str(path), **more)


async def test_a_bot_lists_and_reads_its_files_and_the_audit_keeps_size_and_type(bot):
    await bot.put_file("notes/märz plan.txt", "\ufeffone\r\ntwö".encode())
    assert (await bot.do("browser_files")).text == "'notes/märz plan.txt' 12 bytes"
    assert (await read(bot, "notes/märz plan.txt")).text == "one\ntwö"
    rows = await audited(bot, "browser_files", 3)
    assert "text/plain" in str(rows[-1]["summary"])
    assert "plan" not in str(bot.audit())


async def test_a_long_file_is_read_in_parts_that_lose_nothing(bot):
    await bot.put_file("long.txt", ("é" * limits.FILE_TEXT_CHARS + "the end").encode())
    assert f"offset={limits.FILE_TEXT_CHARS}" in (await read(bot, "long.txt")).text
    assert (await read(bot, "long.txt", offset=limits.FILE_TEXT_CHARS)).text == "the end"


async def test_a_pdf_is_read_as_text_whatever_its_name(bot):
    await bot.put_file("invoice", pdf_of("Total 42", "Thanks"))
    text = (await read(bot, "invoice")).text
    assert text == "--- Page 1 of 2 ---\nTotal 42\n--- Page 2 of 2 ---\nThanks\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: pdf_of("Secret", password="word"), "needs a password"),
        (lambda: b"%PDF-1.7 and then nothing", "damaged"),
        (lambda: b"\x89PNG\r\n\x1a\n\0\0\0", "neither UTF-8 text nor a PDF"),
    ],
)
async def test_a_file_that_cannot_be_read_says_why(bot, content, cause):
    await bot.put_file("file", content())
    result = await read(bot, "file")
    assert (result.code, cause in result.text) == ("not_text", True)


async def test_only_regular_files_inside_the_folder_are_read_or_uploaded(
    bot, make_bot, site, tmp_path
):
    own, other = bot.files_folder, await make_bot(allowed=False)
    await other.put_file("theirs.txt", b"private")
    await bot.put_file("fine.txt", b"fine")
    (outside := tmp_path / "outside.txt").write_text("private")
    (own / "out").symlink_to(outside)
    (own / "door").symlink_to(tmp_path)
    (own / "loop").symlink_to(own / "loop")
    (own / "in").symlink_to(own / "fine.txt")
    os.mkfifo(own / "pipe")
    with (own / "huge").open("wb") as huge:
        huge.truncate(limits.FILE_BYTES + 1)
    refused = [
        *(f"../{other.name}/theirs.txt", other.files_folder / "theirs.txt", "a/../fine.txt"),
        *(outside, "out", "door/outside.txt", "loop", "pipe", "/dev/null", "nul\0", "x" * 300),
        bot.host.home / "secret_key",
    ]
    expected = dict.fromkeys(map(str, refused), "file_refused")
    expected |= {"huge": "file_too_large", "missing": "file_not_found"}
    expected |= dict.fromkeys(("fine.txt", "in", str(own / "fine.txt")))
    ref = (await bot.open(site.page("<input type=file aria-label=File>"))).ref(name="File")
    assert {path: (await read(bot, path)).code for path in expected} == expected
    uploads = {p: (await bot.call("browser_upload", path=p, ref=ref)).code for p in expected}
    assert uploads == expected


async def test_a_shared_folder_is_that_bots_until_it_is_unshared(bot, make_bot, human, tmp_path):
    (shared := tmp_path / "papers").mkdir()
    (shared / "cv.txt").write_text("my life")
    (shared / "key").symlink_to(bot.host.home / "secret_key")
    (tmp_path / "papers-private").write_text("private")
    assert (await read(bot, shared / "cv.txt")).code == "file_refused"
    await human.share_folder(bot, f' "{shared}/" ')
    assert str(shared) in (await bot.do("browser_files")).text
    assert (await read(bot, shared)).text == f"'{shared}/cv.txt' 7 bytes"
    assert (await read(bot, shared / "cv.txt")).text == "my life"
    for path in (shared / "key", tmp_path / "papers-private"):
        assert (await read(bot, path)).code == "file_refused"
    assert (await read(await make_bot(), shared / "cv.txt")).code == "file_refused"
    await human.unshare_folder(*await human.folders(bot))
    assert (await read(bot, shared / "cv.txt")).code == "file_refused"
    assert str(tmp_path) not in str(await audited(bot, "folder_unshared") + bot.audit())


async def test_the_hosts_home_can_never_be_shared(bot, human, tmp_path):
    home = bot.host.home
    (tmp_path / "link").symlink_to(home / "files")
    for path in (home, home / "files", home.parent, "/", tmp_path / "link", "/proc/self"):
        refusal = await human.post(f"/bots/{bot.name}/folders/", {"path": str(path)})
        assert "never be shared" in refusal.text
    assert await human.folders(bot) == []


async def test_text_that_is_not_utf_8_is_said_to_be_so(bot):
    await bot.put_file("prices.csv", "£5".encode("cp1252"))
    assert "not UTF-8" in (await bot.do("browser_files", path="prices.csv")).text
