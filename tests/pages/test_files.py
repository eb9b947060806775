"""Uploads go to the input that asked, and downloads to the Bot's folder."""

import pytest

READ = "Promise.all([...this.files].map(f => f.text())).then(t => out.append(this.id + ':' + t))"


@pytest.fixture
async def files(stage):
    for name in ("a", "b"):
        await stage.bot.put_file(f"{name}.txt", f"{name} inside".encode())


async def test_a_button_that_opens_a_hidden_input_gets_the_file(stage, files):
    await stage.show(f"""<input type=file hidden id=one onchange="{READ}"><p id=out></p>
        <input type=file hidden id=two onchange="{READ}"><button onclick="two.click()">Pick</button>
        <button onclick="const i = document.createElement('input'); i.type = 'file'; i.id = 'made';
        i.onchange = two.onchange; i.click()">Make</button>""")
    assert "two:a inside" in await stage.do("upload", path="a.txt", ref=stage.ref("Pick"))
    assert "file chooser" in await stage.click("Make")
    assert "made:b inside" in await stage.do("upload", path="b.txt")
    assert "several" in await stage.refusal("invalid_arguments", "upload", path="a.txt")


async def test_several_files_go_only_to_an_input_for_several_and_nothing_submits(stage, files):
    target = stage.site.page("Thanks")
    await stage.show(f"""<form action={target} method=post enctype=multipart/form-data><p
        id=out></p>
        <input type=file aria-label=One><input type=file name=f id=many aria-label=Many multiple
        onchange="{READ}"><button>Send</button></form>""")
    both = ["a.txt", "b.txt"]
    await stage.refusal("invalid_arguments", "upload", path=both, ref=stage.ref("One"))
    assert "many:a inside,b inside" in await stage.do("upload", path=both, ref=stage.ref("Many"))
    await stage.refusal("no_file_input", "upload", path="a.txt", ref=stage.ref("Send"))
    assert stage.site.hits(target) == []
    await stage.click("Send")
    assert "b inside" in stage.site.hits(target)[0]["body"]


async def test_an_input_in_another_sites_frame_gets_the_file(stage, files):
    frame = stage.site.page(f'<input type=file id=f onchange="{READ}"><p id=out>', other=True)
    await stage.show(f"<iframe src={frame}></iframe>")
    assert "f:a inside" in await stage.do("upload", path="a.txt")


async def test_a_blob_download_is_saved_under_a_safe_name_and_replaces_nothing(stage):
    await stage.show("""<button onclick="const a = document.createElement('a');
        a.href = window.URL.createObjectURL(new Blob(['rows' + window.n++]));
        a.download = '../.r;$.csv';
        a.click()">Export</button><script>n = 1</script>""")
    for _ in range(2):
        assert "is saved" in await stage.click("Export")
    saved = sorted(stage.bot.files_folder.iterdir(), key=lambda path: len(path.name))
    assert [path.read_text() for path in saved] == ["rows1", "rows2"]
    assert all(path.name[0] != "." and ";" not in path.name for path in saved)


@pytest.mark.parametrize(
    "headers",
    [
        {"Content-Disposition": 'attachment; filename="got.pdf"'},
        {"Content-Type": "application/pdf", "Content-Disposition": 'inline; filename="got.pdf"'},
    ],
)
async def test_an_attachment_or_a_pdf_is_a_download(stage, headers):
    url = stage.site.page(b"%PDF-1.4 data", headers=headers)
    assert '"got.pdf" (13 bytes) is saved' in await stage.do("open", url=url)
    await stage.show(f"<a href={url}>Here</a> <a href={url} target=_blank>There</a>")
    assert '"got (2).pdf" (13 bytes) is saved' in await stage.click("Here")
    assert '"got (3).pdf" (13 bytes) is saved' in await stage.click("There")
    assert (stage.bot.files_folder / "got.pdf").read_bytes() == b"%PDF-1.4 data"


async def test_a_download_without_end_is_stopped(stage):
    text = await stage.do("open", url=f"{stage.site.origin}/flood")
    for _ in range(100):
        if "under way" not in text:
            break
        text = await stage.do("wait", ms=300)
    assert "was not saved: it is over 256 MiB" in text
    assert not list(stage.bot.files_folder.glob("*"))


async def test_a_drop_zone_takes_a_file_and_a_folder_input_is_refused(stage, files):
    await stage.show("""<p ondragover="event.preventDefault()" ondrop="event.preventDefault();
        event.dataTransfer.files[0].text().then(text => this.after(text))">Drop</p>
        <input type=file webkitdirectory>""")
    assert "a inside" in await stage.do("upload", path="a.txt", ref=stage.ref("Drop"))
    await stage.refusal("no_file_input", "upload", path="a.txt")
