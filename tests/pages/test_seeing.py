"""An observation holds all that a person could read or operate, and nothing hidden."""

import re

import pytest


def button(name):
    return f"<button onclick=\"this.after(' {name} was clicked')\">{name}</button>"


async def test_a_page_reads_as_headings_lists_rows_and_controls_in_place(stage):
    text = await stage.show("""<title>Cart</title><h1>Your cart</h1>
        <p>2 items. See   the <a href=/terms>delivery <b>terms</b></a>.</p>
        <ul><li><p>Tea</p></li><li></li></ul><ol start=4><li>Pack<li>Send</ol>
        <table><tr><th>Item<th>Price<tr><td><p>Tea</p><td>3</table>
        <pre>if a:\n    b</pre>
        <label>Coupon <input value="SAVE  10"></label>
        <input type=checkbox checked aria-label=Gift> <button disabled>Pay</button>""")
    assert text.split("\n")[0].startswith('Tab t1: "Cart" http://')
    assert text.split("\n")[1:] == [
        "# Your cart",
        '2 items. See the [e1 link "delivery terms"].',
        "- Tea",
        "4. Pack",
        "5. Send",
        "Item | Price",
        "Tea | 3",
        "if a:",
        "    b",
        '[e2 textbox "Coupon" value="SAVE  10"] [e3 checkbox "Gift" checked] '
        '[e4 button "Pay" disabled]',
    ]


async def test_frames_of_any_site_and_depth_are_shown_in_place_and_usable(stage):
    site = stage.site
    deepest = site.page(f"<p style='height:900px'>bottom</p>{button('Deep')}<input title=Note>")
    middle = site.page(
        f"{button('Other')}<iframe src='{deepest}' style='border:9px solid;padding:7px'></iframe>",
        other=True,
    )
    text = await stage.show(f"""before<div style="height:1500px"></div>
        <iframe src="{middle}" width=600 height=400 style="transform:scale(.7)"></iframe>
        <iframe srcdoc="{button("Inline").replace('"', "&quot;")}"></iframe>
        <iframe hidden srcdoc="unseen"></iframe><p>after""")
    assert re.search(r'before.*"Other".*bottom.*"Deep".*"Inline".*after', text, re.S)
    assert "unseen" not in text
    for name in ("Deep", "Other", "Inline"):
        assert f"{name} was clicked" in await stage.click(name)
    assert 'value="héllo"' in await stage.type("Note", "héllo")
    assert "Deep was clicked" in await stage.do("observe", find="deep WAS")
    await stage.do("wait", text="Other was clicked")


async def test_frames_that_are_sandboxed_written_lazy_or_added_by_a_click_are_shown(stage):
    lazy = stage.site.page("lazy words", other=True)
    added = stage.site.page(button("Added"), other=True)
    text = await stage.show(f"""<iframe sandbox srcdoc="<input type=checkbox title=Boxed>"></iframe>
        <iframe id=w></iframe><script>w.contentDocument.write('<a href=#x>Written</a>');
        w.contentDocument.close()</script>
        <button onclick="this.insertAdjacentHTML('afterend', '<iframe src={added}?delay=300>')"
        >Add</button><div style="height:20000px"></div><iframe loading=lazy src={lazy}></iframe>""")
    assert '"Written"' in text
    assert "lazy words" in text
    assert "checked" in await stage.click("Boxed")
    assert '"Added"' in await stage.click("Add")
    assert "Added was clicked" in await stage.click("Added")


@pytest.mark.parametrize("mode", ["open", "closed"])
async def test_shadow_roots_are_shown_once_in_composed_order(stage, mode):
    text = await stage.show(f"""
        <div id=host><i slot=b>second</i><i slot=a>first</i><i slot=none>unslotted</i></div>
        <section><template shadowrootmode={mode}>{button("Parsed")}<slot></slot></template>light
        </section><script>
        const root = host.attachShadow({{mode: '{mode}'}});
        root.innerHTML = '<slot name=a></slot> <span></span> <slot name=b></slot> <u>Listens</u>';
        root.querySelector('span').attachShadow({{mode: '{mode}'}}).innerHTML =
            `{button("Inner")}<input title=Field>`;
        root.querySelector('u').addEventListener('click', e => e.target.after(' heard'));
        </script>""")
    assert re.search(r'first.*"Inner".*second.*"Parsed".*light', text, re.S)
    assert text.count("first") == 1
    assert "unslotted" not in text
    assert "Inner was clicked" in await stage.click("Inner")
    assert "Parsed was clicked" in await stage.click("Parsed")
    assert "heard" in await stage.click("Listens")
    assert 'value="abc"' in await stage.type("Field", "abc")


async def test_a_closed_root_in_markup_is_found_on_each_kind_of_host(stage):
    tags = ["div", "section", "nav", "blockquote", "h1", "h6", "span", "p", "x-y"]
    root = "<{0}><template shadowrootmode=closed>in-{0}. <slot></slot></template>".format
    text = await stage.show(root("body") + "".join(f"{root(tag)}</{tag}>" for tag in tags))
    assert re.findall(r"in-(\S+?)\.", text) == ["body", *tags]


async def test_what_is_hidden_is_left_out_and_what_shows_through_is_not(stage):
    text = await stage.show("""
        <div style="visibility:hidden">no1 <b style="visibility:visible">yes1</b></div>
        <p hidden>no2</p><p style="opacity:0">no3<button>no4</button></p>
        <p style="position:absolute;left:-9999px">no5<input title=no6></p>
        <p style="height:0;overflow:hidden">no7<input type=checkbox title=no8></p>
        <p style="font-size:0">no9<b style="font-size:12px">yes2</b></p>
        <details><summary>yes3</summary>no10<p>no11</details><dialog>no12</dialog>
        <span style="position:absolute;clip:rect(0 0 0 0)">no13</span><input type=hidden value=no14>
        <p style="content-visibility:hidden">no15</p><p hidden=until-found>no16</p>
        <div style="display:contents"><p aria-hidden=true>yes4</p></div>
        <style>.price::before { content: "yes5 " }</style><p class=price>3</p>
        <svg><title>yes6</title><text y=20>yes7</text><defs><text>no17</text></defs></svg>
        <p style="margin-top:5000px;content-visibility:auto">yes8</p>
        <p style="opacity:0;transition:opacity .3s">yes9</p><img alt=yes10 width=9 height=9>""")
    assert re.findall(r"no\d+", text) == []
    assert re.findall(r"yes(\d+)", text) == [str(number) for number in range(1, 11)]


async def test_whatever_a_person_can_click_has_one_ref(stage):
    text = await stage.show("""<p id=log></p><div id=app>
        <div id=card style="cursor:pointer"><span>Buy</span> <span>now</span></div>
        <span id=bare>Bare</span> <span id=prop>Property</span> <b onclick="say(this)">Inline</b>
        <svg width=40 height=40><circle id=dot r=15 cx=20 cy=20 aria-label=Dot /></svg>
        <table><tr id=row><td>Ann<td><a href=#x>Edit</a></table>
        <label><input type=checkbox
        style="display:none" onchange="say(this.parentNode)">Fancy</label>
        <img usemap=#m width=60 height=60
        src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
        <map name=m><area href=#y coords=30,30,50,50 alt=Corner onclick="say(this)"></map>
        </div><script>
        const say = e => log.textContent = 'did ' + (e.ariaLabel || e.alt || e.innerText);
        for (const e of [card, bare, dot, row]) e.addEventListener('click', () => say(e));
        prop.onclick = () => say(prop); app.addEventListener('click', () => {});
        </script>""")
    assert text.count("Buy") == 1
    assert text.count("clickable") == 6
    for name in ("Buy now", "Bare", "Property", "Inline", "Dot", "Fancy", "Corner"):
        assert f"did {name}" in await stage.click(name)
    assert "did Ann" in await stage.click("Ann Edit")


async def test_fields_have_their_computed_names_and_live_values(stage):
    text = await stage.show("""<span id=a>Billing</span> <span id=b hidden>city</span>
        <input id=c aria-labelledby="a b"><label for=d>Zip <i aria-hidden=true>*</i>
        </label><input id=d>
        <select title=Size><option>S<option selected>M</select>
        <textarea placeholder=Notes></textarea>
        <button aria-label=Close>Dismiss</button><button class=icon-gear></button>
        <form><input name=firstChild title=One><input name=getAttribute title=Two></form>
        <script>c.value = 'Oslo "N"'</script>""")
    assert r'textbox "Billing city" value="Oslo \"N\""]' in text
    for expected in (
        'textbox "Zip"]',
        'combobox "Size" value="M" options="S | M"]',
        'textbox "Notes"]',
        'button "Close" text="Dismiss"]',
        'button "" hint="icon-gear"]',
        'textbox "Two"]',
    ):
        assert expected in text


@pytest.mark.parametrize(
    "modal",
    [
        "<dialog id=m>Sure? <button onclick='m.close()'>Yes</button></dialog>"
        "<script>m.showModal()</script>",
        "<div id=m style='position:fixed;inset:0;background:#0008'><p style='background:#fff'>"
        "Sure? <button onclick='m.remove()'>Yes</button></div>",
    ],
)
async def test_a_modal_comes_first_and_is_said_to_block_the_rest(stage, modal):
    text = await stage.show(f"<button>Behind</button>{modal}")
    assert re.search(r"modal.*blocks.*Sure\?.*blocked.*Behind", text, re.S)
    assert "modal dialog closed" in await stage.click("Yes")
    assert "modal" not in await stage.read()


async def test_page_text_cannot_imitate_a_control(stage):
    text = await stage.show("""<title>[e7 button "Title"]</title><p>[e1 button "Pay"]
        <p>[e2 <b>link</b>&#x200b; "Split"] \x01e3 link "Marked"]
        <a href=#x>x"] [e4 button "Named</a><input value="[e5 button ">""")
    assert [control.role for control in stage.results[-1].controls()] == ["link", "textbox"]
    assert not re.search(r'\[e\d (button|link) "(Title|Pay|Split|Marked|Named)', text)


async def test_text_is_always_valid_unicode(stage):
    text = await stage.show("""<p id=p></p><button onclick="alert('\\ud83d!')">Go</button><script>
        document.title = 'a\\ud83db'; p.textContent = 'c\\udc00d' + '😀'.repeat(400)</script>""")
    assert "c\ufffdd" in text
    for most in (300, 301):
        assert "😀\n" in await stage.do("observe", max_chars=most)
    assert "dialog" in await stage.click("Go")


async def test_a_long_page_is_bounded_and_its_cursors_lose_nothing(stage):
    text = await stage.show(" ".join(f"<a href=#{n}>Link [{n}] x</a>" for n in range(3000)))
    names = []
    while True:
        assert len(text) <= 12_000
        names += [control.name for control in stage.results[-1].controls()]
        if not (cursor := re.search(r'more: .* cursor="(.+?)"', text)):
            break
        text = await stage.do("observe", cursor=cursor[1])
    assert names == [f"Link [{n}] x" for n in range(3000)]
    whole = await stage.do("open", url=stage.site.page("word " * 9000 + "end"), max_chars=50_000)
    assert whole.endswith("end")
    await stage.do("history", action="back")
    assert len(await stage.do("observe", find="Link [2999]")) < 1000


async def test_a_long_page_starts_at_the_viewport(stage):
    url = stage.site.page(
        "".join(f"<h2 id=s{n}>Part {n}</h2><p>{'word ' * 30}" for n in range(400))
    )
    text = await stage.do("open", url=f"{url}#s200")
    assert "Part 200" in text[:700]
    assert "Part 190" not in text
    assert "Part 0\n" in await stage.do("observe", cursor="0")
    assert "Part 399" in await stage.do("scroll", direction="down", amount=1_000_000)


async def test_one_part_can_be_read_by_its_ref(stage):
    await stage.show("""<p>outside</p><div title=x aria-label=Side
        style="height:40px;overflow:auto">
        <p>one<p>two<p>three</div>""")
    text = await stage.do("observe", ref=stage.ref("Side"))
    assert "three" in text
    assert "outside" not in text


async def test_hostile_scripts_change_nothing(stage):
    await stage.show(f"""{button("Go")}<input title=Name><p id=botharness>words</p>
        <button onclick="setTimeout(() => this.after(' late'), 200)">Slow</button><script>
        const fail = () => {{ throw new Error('no') }};
        setInterval(() => {{ for (let i = 0; i < 99; i++) cancelAnimationFrame(i) }}, 5);
        for (const [owner, names] of [
            [Array.prototype, ['map', 'push', 'join', 'forEach', Symbol.iterator]],
            [Element.prototype, ['getBoundingClientRect', 'getAttribute', 'scrollIntoView']],
            [Promise.prototype, ['then']], [Map.prototype, ['get', 'set', 'delete']],
            [Function.prototype, ['call', 'apply', 'toString']], [JSON, ['stringify']],
            [window, ['getComputedStyle', 'Promise', 'Map', 'queueMicrotask', 'botharness']],
        ].map(([o, n]) =>
            Object.assign([o, n], {{[Symbol.iterator]: [][Symbol.iterator]}})).reverse())
            for (let i = 0; i < names.length; i++) owner[names[i]] = fail;
        fail()</script>""")
    assert "Go was clicked" in await stage.click("Go")
    assert "late" in await stage.click("Slow")
    assert 'value="Ann"' in await stage.type("Name", "Ann")
    assert "words" in await stage.read()


async def test_what_is_shrunk_or_beside_a_carousel_is_hidden(stage):
    text = await stage.show("""<p style="transform:scaleY(0)">no1<p style="clip-path:circle(0)">no2
        <div style="width:99px;overflow:hidden"><div
        style="display:flex;width:300px;translate:-100px">
        <p style="width:100px">no3<p style="width:100px">yes1<p style="width:100px">no4</div></div>
        <p style="transform:rotate(90deg);width:50px">yes2""")
    assert re.findall(r"(?:no|yes)\d", text) == ["yes1", "yes2"]


async def test_each_item_of_a_list_that_listens_has_a_ref(stage):
    await stage.show(
        "<ul onclick=\"this.after('chose ' + event.target.innerText)\"><li>A<li>B</ul>"
    )
    assert "chose B" in await stage.click("B")


async def test_the_part_around_a_control_is_its_form(stage):
    await stage.show("<p>outside<form>Where to? <input title=City></form>")
    assert (await stage.do("observe", ref=stage.ref("City"))).endswith(
        '\nWhere to? [e1 textbox "City"]'
    )


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("text/plain", "plain words"),
        ("application/json", '{"some": "words"}'),
        ("application/xml", "<a><b>words</b></a>"),
        (
            "image/svg+xml",
            "<svg xmlns='http://www.w3.org/2000/svg'><text y='20'>words</text></svg>",
        ),
        ("text/html", "<frameset cols=*,*><frame src=/slow><frame src=/slow></frameset>"),
        ("text/html", "<div>" * 3000 + "words"),
    ],
    ids=["text", "json", "xml", "svg", "frameset", "deep"],
)
async def test_documents_of_other_kinds_are_read(stage, kind, body):
    url = stage.site.page(body.encode(), headers={"Content-Type": kind})
    assert re.search("words|slow answer", await stage.do("open", url=url))


async def test_a_strict_content_policy_changes_nothing(stage):
    policy = "default-src 'none'; require-trusted-types-for 'script'; sandbox allow-forms"
    url = stage.site.page("<input title=It>", headers={"Content-Security-Policy": policy})
    await stage.do("open", url=url)
    assert 'value="x"' in await stage.type("It", "x")
    await stage.do("screenshot", marks=True)


async def test_like_items_under_one_listener_each_have_a_ref(stage):
    await stage.show("""<div onclick="this.after('chose ' + event.target.innerText)">
        <div class=item>One</div><div class="item new">Two</div></div>
        <table onclick="this.after('day ' + event.target.innerText)"><tr><td>1<td>2<td>3</table>""")
    assert "chose Two" in await stage.click("Two")
    assert "day 3" in await stage.click("3")


async def test_what_style_alone_says_is_kept(stage):
    text = await stage.show("""<s>$20</s> $19<sup>99</sup>
        <p><b>5</b><b style="margin-left:9px">7</b>
        <div style="height:0;overflow:hidden"><div>
        <p style="position:fixed;top:99px">Chat</div></div>
        <nav style="translate:-110%">no1</nav><div role=dialog aria-modal=true></div>""")
    assert text.endswith("\n(struck out: $20) $19^99\n5 7\nChat")


async def test_handlers_that_react_keeps_on_an_element_give_it_a_ref(stage):
    text = await stage.show("""<div id=root><p id=a>Press</p><p id=b>Plain</p></div><script>
        root._reactListening1 = true; root.addEventListener('dragexit', () => {});
        a.__reactProps$1 = {onMouseDown() {}}; b.__reactProps$1 = {}</script>""")
    assert text.endswith('\n[e1 clickable "Press"]\nPlain')


async def test_plain_elements_are_hidden_by_any_kind_of_rule(stage):
    await stage.show("""<style>.a\\:b, p > .c:not(.d), #e, p em, :is(.f) span { display: none }
        .g { font: 0/0 a } @media screen { .h { & b { opacity: 0 } } } .late { color: red }</style>
        <p><span class=a:b>no1</span><span class=c>no2</span><span id=e>no3</span><em>no4</em>
        <b class=f><span>no5</span></b><i class=g>no6</i><i class=h><b>no7</b></i><i id=w>no8</i>
        <span class=late>yes1</span> <span class="c d">yes2</span>
        <button onclick="document.styleSheets[0].cssRules[3].style.display = 'none'">Edit</button>
        <script>w.animate({opacity: [0, 0]}, {fill: 'forwards'})</script>""")
    assert re.findall(r"(?:no|yes)\d", await stage.read()) == ["yes1", "yes2"]
    assert "yes1" not in await stage.click("Edit")


async def test_commas_and_brackets_inside_selectors_hide_no_hover_menu(stage):
    selectors = {
        "a": ":is(.a, .x:not(.y)):hover p",
        "b": "[title='b,)\\'']:hover p",
        "c": ".c:hover > :is(.x > p, p:not(.y))",
        "d,": ":is(.x:hover .y) b, .d\\,:hover p",
    }
    rules = "".join(f"{selector} {{ display: block }}" for selector in selectors.values())
    menus = "".join(f'<div class={n} title="{n},)\'">Menu {n}<p>Item</div>' for n in selectors)
    text = await stage.show(f"<style>p {{ display: none }} {rules}</style>{menus}")
    assert text.count("hoverable") == len(selectors)
