"""The mouse goes where the target really is, or nowhere."""

import struct

import pytest

SAY = "<p id=log></p><script>const say = text => log.append(text + ';')</script>"


async def test_far_and_nested_targets_are_scrolled_to_and_really_clicked(stage):
    await stage.show(f"""{SAY}<style>html {{ scroll-behavior: smooth }}</style>
        <header style="position:fixed;inset:0 0 auto;height:450px;background:red"></header>
        <div style="height:4000px"></div><div style="height:90px;overflow:auto">
        <div style="height:900px"></div><button onclick="say(event.isTrusted)">Far</button></div>
        <p style="width:90px">some words <a href=#x onclick="say('wrapped')">wrap around</a>
        <div style="height:4000px"></div>""")
    assert "true;" in await stage.click("Far")
    assert "wrapped;" in await stage.click("wrap around")


async def test_a_covered_target_is_refused_naming_the_cover(stage):
    await stage.show(f"""{SAY}<button onclick="say('target')">Buy</button><input title=Name>
        <div onclick="say('banner')" style="position:fixed;inset:0;background:#fff">We use cookies
        </div>""")
    assert "We use cookies" in await stage.refusal("covered", "click", ref=stage.ref("Buy"))
    await stage.refusal("covered", "type", ref=stage.ref("Name"), text="x")
    assert ";" not in await stage.read()


async def test_a_label_or_a_partial_cover_is_no_obstacle(stage):
    await stage.show(f"""{SAY}<div style="position:relative"><input type=checkbox id=c>
        <label for=c style="position:absolute;inset:0">Agree</label></div>
        <div style="position:relative"><button style="width:200px"
        onclick="say('hit')">Wide</button>
        <i style="position:absolute;left:60px;top:0;width:200px;height:40px"></i></div>""")
    assert "checked" in await stage.click("Agree")
    assert "hit;" in await stage.click("Wide")


async def test_a_cover_that_appears_under_the_pointer_gets_no_click(stage):
    await stage.show(f"""{SAY}<button onmouseover="trap.hidden = false">Go</button>
        <div id=trap hidden onclick="say('trap')" style="position:fixed;inset:0">Offer</div>""")
    text = await stage.refusal("covered", "click", ref=stage.ref("Go"))
    assert "Clicked" not in text
    assert "trap;" not in await stage.read()


async def test_a_target_is_given_a_moment_to_stop_and_be_enabled(stage):
    await stage.show(f"""{SAY}<button id=b disabled onclick="say(this.offsetLeft)"
        style="position:absolute;left:0;top:90px">Go</button>{stage.listener}""")
    await stage.later("""b.animate({left: ['0px', '600px']}, {duration: 500, fill: 'forwards'});
        setTimeout(() => b.disabled = false, 200)""")
    assert "600;" in await stage.click("Go")


async def test_a_ref_is_stale_after_navigation_even_where_the_page_is_the_same(stage):
    await stage.show("<button>Go</button>")
    ref = stage.ref("Go")
    await stage.do("history", action="reload")
    await stage.refusal("stale_ref", "click", ref=ref)
    await stage.refusal("stale_ref", "click", ref="nonsense")
    await stage.click("Go")


@pytest.mark.parametrize(
    "row",
    [
        "<li><button>Delete {}</button>",
        "<div><span>Active</span> <span>{}</span> <p><button>Delete</button></p></div>",
        "<li>Order {} <a href=#>Delete</a>",
    ],
)
async def test_a_row_reused_for_other_data_makes_its_refs_stale(stage, row):
    await stage.show(f"<ul id=l>{row.format(1001)}{row.format(1002)}</ul>{stage.listener}")
    first, second = (control.ref for control in stage.results[-1].controls())
    await stage.later("""const texts = document.createTreeWalker(l, NodeFilter.SHOW_TEXT);
        for (let text; text = texts.nextNode(); ) text.data = text.data.replace(1001, 7)""")
    await stage.do("observe", find="no such words")
    await stage.refusal("stale_ref", "click", ref=first)
    await stage.do("click", ref=second)


async def test_a_ref_keeps_working_under_the_name_last_shown(stage):
    await stage.show("<button onclick='this.textContent++'>0</button>")
    ref = stage.ref("0")
    for count in (1, 2):
        assert f'[{ref} button "{count}"]' in await stage.do("click", ref=ref)


async def test_buttons_counts_modifiers_and_points(stage):
    await stage.show(f"""<button style="position:fixed;left:300px;top:300px;width:99px;height:99px"
        ondblclick="say('double')" oncontextmenu="say('menu'); return false"
        onclick="if (event.shiftKey) say('shift ' + event.x)">Go</button>{SAY}""")
    assert "double;" in await stage.click("Go", count=2)
    assert "menu;" in await stage.click("Go", button="Right")
    assert "shift 310;" in await stage.do("click", x=310, y=320, modifiers=["shift"])
    await stage.refusal("invalid_arguments", "click", x=9000, y=1)


async def test_a_hover_menu_stays_open_for_the_next_call(stage):
    await stage.show(f"""<style>.menu ul {{ display: none }} .menu:hover ul
        {{ display: block }}</style>
        <div class=menu>Products<ul><li><a href=#x onclick="say('tea')">Tea</a></ul></div>
        <span id=s>Help</span><b id=t hidden>A tip</b>{SAY}<script>
        s.addEventListener('mouseenter', () => setTimeout(() => t.hidden = false, 250))</script>""")
    assert '"Tea"' in await stage.do("hover", ref=stage.ref("Products"))
    assert '"Tea"' in await stage.read()
    assert "tea;" in await stage.click("Tea")
    assert "A tip" in await stage.do("hover", ref=stage.ref("Help"))


async def test_a_virtual_list_scrolls_by_ref_and_reports_its_end(stage):
    await stage.show("""<div id=v aria-label=Rows style="height:200px;overflow:auto">
        <div style="height:2000px;position:relative"><div id=w style="position:absolute">
        </div></div>
        </div><script>(v.onscroll = () => { w.style.top = v.scrollTop + 'px';
        w.textContent = 'row ' + Math.floor(v.scrollTop / 20) })()</script>""")
    rows = {"ref": stage.ref("Rows"), "direction": "down"}
    text = await stage.do("scroll", amount=400, **rows)
    assert "400 px; 1400 px more" in text
    assert "row 20" in text
    assert "at the end" in await stage.do("scroll", amount=9000, **rows)
    assert "Did not move" in await stage.do("scroll", **rows)
    assert "Scrolled up 170 px" in await stage.do("scroll", direction="up")


async def test_scrolling_shows_what_it_made_the_page_fetch(stage):
    await stage.show("""<div style="height:1200px">top</div><p id=e>end</p><script>
        new IntersectionObserver(async ([one], watcher) => { if (!one.isIntersecting) return;
            watcher.disconnect(); e.after(await (await fetch('/slow?delay=200')).text())
        }).observe(e)</script>""")
    assert "slow answer" in await stage.do("scroll", direction="down")


async def test_html_and_pointer_drags_both_arrive(stage):
    await stage.show(f"""<p draggable=true ondragstart="event.dataTransfer.setData('text', 'card')"
        >Card</p><p id=k style="cursor:grab;user-select:none">Knob</p>
        <p id=z style="padding:40px" ondragover="event.preventDefault()"
        ondrop="say(event.dataTransfer.getData('text'))">Zone</p>{SAY}<script>let held;
        k.onpointerdown = () => held = true;
        onpointerup = e => {{ if (held) say('knob on ' + e.target.id); held = false }}</script>""")
    zone = stage.ref("Zone")
    assert "card;" in await stage.do("drag", **{"from": stage.ref("Card"), "to": zone})
    assert "knob on z;" in await stage.do("drag", **{"from": stage.ref("Knob"), "to": zone})


def size_of(result):
    picture = result.images[0]
    height, width = struct.unpack_from(">HH", picture, picture.index(b"\xff\xc0") + 5)
    return width, height


async def test_screenshots_of_the_view_a_part_the_page_and_the_refs(stage):
    await stage.show("""<body style="margin:0;height:3000px">
        <button style="width:120px;height:50px;margin-top:60px">Go</button>""")
    plain = await stage.call("screenshot")
    assert size_of(plain)[0] > 1200
    assert size_of(await stage.call("screenshot", ref=stage.ref("Go"))) == (120, 50)
    assert size_of(await stage.call("screenshot", full_page=True))[1] == 3000
    marked = await stage.call("screenshot", marks=True)
    assert marked.images != plain.images
    assert '"Go"' in marked.text
    assert "Nothing on the page changed" in await stage.do("wait", ms=0)


async def test_scrolling_reaches_a_frame_that_fills_the_page_and_a_scripted_pane(stage):
    tall = stage.site.page("<p style='height:3000px'>tall", other=True)
    await stage.show(f"<iframe src={tall} style='position:fixed;inset:0;width:100%;height:100%'>")
    assert "Scrolled down 300 px" in await stage.do("scroll", direction="down", amount=300)
    await stage.show("""<div id=m aria-label=Map style="height:99px;overflow:hidden">0</div>
        <script>m.addEventListener('wheel', e => m.textContent = 'moved ' + e.deltaY)</script>""")
    assert "moved 50" in await stage.do("scroll", direction="down", amount=50, ref=stage.ref("Map"))


async def test_a_still_tab_behind_another_is_pictured_and_paints(stage, make_bot):
    await (await make_bot(stage.bot.host)).open(stage.site.page("in front"))
    await stage.show("""<button onclick="draw(3)">Go</button><script>
        const draw = n => n ? requestAnimationFrame(() => draw(n - 1))
            : document.body.append('drawn')
        </script>""")
    await stage.do("wait", ms=1200)
    assert (await stage.call("screenshot")).images
    assert "drawn" in await stage.click("Go")


async def test_a_card_is_clicked_beside_the_control_at_its_middle(stage):
    await stage.show(f"""{SAY}<div style="cursor:pointer;width:200px;padding:30px"
        onclick="say('card')">
        Card <span onclick="say('delete'); event.stopPropagation()" style="padding:30px">Del</span>
        </div>""")
    assert "card;" in await stage.click("Card Del")


async def test_a_button_that_leaving_a_field_enables_or_moves_is_still_clicked(stage):
    await stage.show(f"""<input title=A onchange="b.disabled = false">
        <input title=B onblur="this.after(document.createElement('h1'), 'Too short')">
        <p><button id=b disabled onclick="say('saved')">Save</button>{SAY}""")
    for count, name in enumerate("AB", 1):
        await stage.type(name, "x")
        assert "saved;" * count in await stage.click("Save")


async def test_a_control_far_down_a_tall_frame_in_a_pane_is_reached(stage):
    inner = "<p style='height:1700px'></p><button onclick='this.append(1)'>Go</button>"
    frame = stage.site.page(inner, other=True)
    await stage.show(f"<div style='height:200px;overflow:auto'><iframe height=2000 src={frame}>")
    assert '"Go1"' in await stage.click("Go")


async def test_targets_without_a_plain_box_are_reached(stage):
    await stage.show(f"""{SAY}<a href=#x style="display:contents" onclick="say('link')">Loose</a>
        <svg><circle r=40 cx=50 cy=50 fill=none stroke=red stroke-width=6 aria-label=Ring
        onclick="say('ring')" /></svg><p style="position:relative">
        <input type=checkbox title=Drawn style="opacity:0;pointer-events:none">
        <span style="position:absolute;left:0;width:30px;height:30px"
        onclick="this.previousElementSibling.click()"></span></p>
        <p><a href=#y style="pointer-events:none">Off</a>""")
    assert "link;" in await stage.click("Loose")
    assert "ring;" in await stage.click("Ring")
    assert "checked" in await stage.fill({"Drawn": True})
    await stage.refusal("disabled", "click", ref=stage.ref("Off"))


async def test_a_pane_that_starts_at_its_end_reports_what_is_left(stage):
    await stage.show("""<div aria-label=Chat style="height:200px;overflow:auto;display:flex;
        flex-direction:column-reverse"><div style="height:900px;flex:none">old</div></div>""")
    assert "600 px more" in await stage.do(
        "scroll", direction="up", amount=100, ref=stage.ref("Chat")
    )
