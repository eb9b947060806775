"""Fields get the events that a person would cause, and are read back."""

import pytest

LOG = "<p id=log></p><script>const say = text => log.append(text + ';')</script>"


@pytest.mark.parametrize(("state", "code"), [("readonly", "read_only"), ("disabled", "disabled")])
async def test_a_field_that_cannot_be_edited_is_refused_unchanged(stage, state, code):
    await stage.show(f"<input title=It value=old {state}>")
    await stage.refusal(code, "type", ref=stage.ref("It"), text="new")
    assert 'value="old"' in await stage.read()


async def test_a_choice_that_cannot_be_made_lists_the_choices(stage):
    await stage.show("""<label><input type=radio name=r checked>Red</label>
        <label><input type=radio name=r>Blue</label><select title=Size>
        <option value=0>None<option value=2>1<option value=3>2<option disabled>Gone</select>""")

    async def refusal(values):
        return await stage.refusal("invalid_value", "fill", fields=stage.fields(values))

    assert '"Red", "Blue"' in await refusal({"Red": False})
    assert '"None", "1", "2"' in await refusal({"Size": "2"})
    assert '"None", "1", "2"' in await refusal({"Size": "Huge"})
    assert "disabled" in await refusal({"Size": "Gone"})
    assert 'value="None"' in await stage.read()
    assert 'value="2"' in await stage.fill({"Size": 3})


async def test_every_kind_of_field_is_filled_with_its_events(stage):
    await stage.show(f"""{LOG}<form onchange="say(event.target.title)"><input title=Text value=old>
        <select title=One><option>A<option>Big  one</select>
        <select title=Many multiple><option>A<option>B<option>C</select>
        <input type=checkbox title=Box><input type=radio title=Dot><input type=date title=Day>
        <input type=time title=Hour><input type=range title=Level><input type=number title=Count>
        <div role=switch aria-checked=false onclick="this.ariaChecked = 'true'">Dark
        </div></form>""")
    values = {"Text": "new", "One": "big one", "Many": ["A", "C"], "Box": True, "Dot": "true"}
    values |= {"Day": "2027-02-03", "Hour": "13:45", "Level": 70, "Count": 12, "Dark": True}
    text = await stage.fill(values)
    assert "differs" not in text
    assert "Text;One;Many;Box;Dot;Day;Hour;Level;Count;" in text
    for shown in ("new", "Big one", "A, C", "2027-02-03", "13:45", "70", "12"):
        assert f'value="{shown}"' in text
    assert text.count("checked") == 3
    assert "Nothing on the page changed" in await stage.fill({"Box": True})


async def test_a_value_that_is_not_taken_as_given_is_reported(stage):
    await stage.show("""<input title=Short maxlength=3><input type=number title=Count>
        <input type=date title=Day value=2027-01-01><input type=range title=Level max=10>
        <input title=Fixed value=x oninput="this.value = 'x'">
        <input type=checkbox title=Stuck onclick="return false">""")
    assert 'holds "abc", which differs' in await stage.type("Short", "abcdef")
    assert 'holds "10", which differs' in await stage.fill({"Level": 99})
    for values in ({"Count": "abc"}, {"Fixed": "y"}, {"Stuck": True}):
        await stage.refusal("value_refused", "fill", fields=stage.fields(values))
    for values in ({"Day": "03/02/2027"}, {"Short": "a\nb"}):
        await stage.refusal("invalid_value", "fill", fields=stage.fields(values))
    assert 'value="2027-01-01"' in await stage.read()


async def test_a_framework_that_tracks_the_value_sees_it_change(stage):
    await stage.show(f"""{LOG}<input title=Text><input type=date title=Day><script>
        const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value');
        for (const input of document.querySelectorAll('input')) {{ let known = '';
            Object.defineProperty(input, 'value', {{get: native.get,
                set(value) {{ known = value; native.set.call(this, value) }}}});
            document.addEventListener('input', ({{target}}) => {{
                if (target === input && known !== input.value) say(known = input.value) }});
        }}</script>""")
    assert "a;ab;2027-02-03;" in await stage.fill({"Text": "ab", "Day": "2027-02-03"})


async def test_pages_that_listen_get_each_key(stage):
    await stage.show(f"""{LOG}<input title=It onkeydown="say(event.code + event.shiftKey)"
        onkeyup="say(event.isTrusted)">""")
    assert "KeyAfalse;true;Digit1true;true;" in await stage.type("It", "a!")


async def test_a_long_text_is_pasted_except_into_a_line_that_acts_on_its_keys(stage):
    tags = "onkeydown=\"if (event.key == ',') { say(value); value = ''; return false }\""
    await stage.show(f"""{LOG}<label>Note <textarea onkeyup="say(event.key + value.length)">
        </textarea></label><input title=Tags {tags}>""")
    text = await stage.type("Note", "word " * 12 + "!")
    assert "!61;" in text
    assert "w1;" not in text
    assert (await stage.type("Note", "word " * 12 + "!🙂")).count("!61;") == 2
    assert "".join(f"tag{n};" for n in range(20)) in await stage.type(
        "Tags", "".join(f"tag{n}," for n in range(20)) + "last"
    )


async def test_a_text_area_in_a_label_that_drops_its_text_is_no_success(stage):
    await stage.show("""<label>Note <textarea oninput="value = ''"></textarea></label>""")
    await stage.refusal("value_refused", "type", ref=stage.ref("Note"), text="lost")


async def test_a_terminal_that_takes_only_keys_gets_a_long_line_whole(stage):
    await stage.show("""<textarea title=Console style="opacity: 0" oninput="value = ''"
        onkeypress="out.append(event.key); return false"></textarea><pre id=out></pre>""")
    await stage.call("type", ref=stage.ref("Console"), text="echo " * 13 + "end")
    assert "echo " * 13 + "end" in await stage.read()


@pytest.mark.parametrize("when", ["next()", "setTimeout(next)", "requestAnimationFrame(next)"])
async def test_typing_follows_a_focus_that_the_page_moves(stage, when):
    boxes = "".join(f"<input title=D{n} maxlength=1>" for n in range(4))
    await stage.show(f"""{boxes}<script>oninput = ({{target}}) => {{
        const next = () => target.nextElementSibling.focus(); {when} }}</script>""")
    text = await stage.type("D0", "1234")
    assert all(f'"D{n}" value="{n + 1}"' in text for n in range(4))


async def test_a_field_that_reformats_as_it_is_typed_into(stage):
    await stage.show("""<input title=Phone
        onkeyup="if (/^\\d{3}$/.test(this.value)) this.value += '-'">""")
    assert 'holds "555-0199"' in await stage.type("Phone", "5550199")


@pytest.mark.parametrize("listens", ["", "onkeydown='0'"])
async def test_editable_text_becomes_exactly_the_new_text(stage, listens):
    await stage.show(f"""<div contenteditable title=Rich {listens}><p>old <b>words</b><p>more</div>
        <form><textarea title=Plain {listens}>old</textarea></form>""")
    for name in ("Rich", "Plain"):
        text = await stage.type(name, "你好 👩‍👩‍👧 12é\r\nnext")
        assert 'value="你好 👩‍👩‍👧 12é\\nnext"' in text
        assert "differs" not in text
        assert f'textbox "{name}"]' in await stage.type(name, "")


MANY_LINES = "\n  <b>&amp;\tand  so on \n\n" * 2000


async def test_many_lines_replace_a_fields_text_exactly(stage):
    policy = {"Content-Security-Policy": "require-trusted-types-for 'script'; style-src 'none'"}
    frame = stage.site.page("<textarea title=Framed>old</textarea>", other=True)
    html = f"""<div contenteditable title=Rich><p>old <b>words</b><p>more</div>
        <div contenteditable title=Empty></div><iframe src={frame}></iframe><p id=out></p>
        <textarea title=Plain oninput="out.append(value.length, ' heard')">old</textarea>"""
    await stage.do("open", url=stage.site.page(html, headers=policy))
    for name, ref in {n: stage.ref(n) for n in ("Rich", "Empty", "Framed", "Plain")}.items():
        told = await stage.do("type", ref=ref, text=MANY_LINES)
        assert f"Typed into {ref}.\n" in told, name
    assert f"{len(MANY_LINES)} heard" in told


async def test_many_lines_keep_to_a_fields_own_rules(stage):
    await stage.show("""<textarea title=Short maxlength=3></textarea>
        <textarea title=Strict onpaste="return false"></textarea>
        <div contenteditable title=Editor onpaste="event.preventDefault();
            innerText = event.clipboardData.getData('text').length + ' taken'"></div>""")
    lines = "a\n😀" * 200
    assert '"Short" value="a\\n"]' in await stage.type("Short", lines)
    await stage.refusal("value_refused", "type", ref=stage.ref("Strict"), text=lines)
    assert 'holds "800 taken"' in await stage.type("Editor", lines)


async def test_many_lines_count_as_typed_only_in_a_code_editor_that_took_them(stage):
    editor = """<div><i></i><pre>old</pre><textarea title={} style="opacity: 0"
        onkeydown="parentNode.firstChild.append('|')"
        onpaste="event.preventDefault(); {}"></textarea></div>"""
    draw = "setTimeout(() => previousSibling.textContent = 'the last line', 20)"
    await stage.show(editor.format("Open", draw) + editor.format("Shut", ""))
    lines = "a line\n" * 200 + "the last line\n"
    assert "the last line" in await stage.type("Open", lines)
    told = await stage.refusal("value_refused", "type", ref=stage.ref("Shut"), text=lines)
    assert "does not show the pasted text" in told


@pytest.mark.parametrize(
    "field", ["<textarea title=Note>old</textarea>", "<div contenteditable title=Note>old</div>"]
)
async def test_many_lines_can_be_undone(stage, field):
    await stage.show(field)
    await stage.type("Note", "a\n" * 200)
    assert 'value="old"' in await stage.do("press_key", key="Control+z")


async def test_many_lines_are_a_change_once_the_field_is_left_and_are_kept_as_markup(stage):
    await stage.show("""<textarea title=Plain onchange="out.append('changed ')"></textarea>
        <div contenteditable title=Rich
            oninput="out.append(innerHTML.split('<br>').length, ' lines')"></div><p id=out>""")
    assert "changed" not in await stage.type("Plain", "a\n" * 200)
    assert "\nchanged 201 lines" in await stage.type("Rich", "a\n" * 200 + "z")


async def test_enter_submits_once_and_control_a_selects_all(stage):
    target = stage.site.page("Thanks")
    await stage.show(f"<form action={target} method=post><input name=q title=Query></form>")
    await stage.type("Query", "first")
    await stage.do("press_key", key="ctrl+A")
    assert 'value="Z"' in await stage.do("press_key", key="Shift+z")
    await stage.refusal("invalid_arguments", "press_key", key="hello")
    assert "Thanks" in await stage.type("Query", "a b", submit=True)
    assert [hit["body"] for hit in stage.site.hits(target)] == ["q=a+b"]


async def test_a_fill_stops_at_a_field_that_is_gone_and_says_what_was_set(stage):
    await stage.show("""<input title=A><input title=B oninput="c.remove()"><input id=c title=C>
        <input title=D>""")
    fields = stage.fields(dict.fromkeys("ABCD", "x"))
    text = await stage.refusal("stale_ref", "fill", fields=fields)
    assert f"Set {stage.ref('A')}, {stage.ref('B')}." in text
    assert f"{stage.ref('C')}, {stage.ref('D')}." in text
    assert (await stage.read()).count('value="x"') == 2


async def test_a_fill_waits_for_choices_that_an_earlier_field_fetches(stage):
    await stage.show("""<select title=Country onchange="fetch('/slow?delay=200')
        .then(() => city.add(new Option('Oslo')))"><option>-<option>Norway</select>
        <select id=city title=City><option>-</select>""")
    assert 'value="Oslo"' in await stage.fill({"Country": "Norway", "City": "Oslo"})


async def test_tab_says_where_the_focus_went(stage):
    await stage.show("<input title=A autofocus><input title=B>")
    await stage.type("A", "x")
    assert f"focus is on {stage.ref('B')}" in await stage.do("press_key", key="Tab")


async def test_a_dialog_that_a_field_opens_is_not_reported_as_nothing_done(stage):
    await stage.show("<select title=It onchange='alert(1)'><option>A<option>B</select>")
    text = await stage.refusal("dialog_open", "type", ref=stage.ref("It"), text="B")
    assert "was begun" in text
    assert 'value="B"' in await stage.do("dialog", accept=True)


async def test_keys_do_not_follow_the_focus_onto_a_button(stage):
    await stage.show(f"""<input title=It oninput="if (value.length == 3) b.focus()">
        <button id=b onclick="say('pressed')">Pay</button>{LOG}""")
    await stage.refusal("value_refused", "type", ref=stage.ref("It"), text="abc def")
    assert "pressed" not in await stage.read()


async def test_a_fill_commits_its_last_field_and_keeps_the_focus_there(stage):
    await stage.show(f"""<form onsubmit="say('sent'); return false">
        <input title=It onchange="say(value)"></form>{LOG}""")
    assert "x;" in await stage.fill({"It": "x"})
    assert "x;sent;" in await stage.do("press_key", key="Enter")


async def test_a_value_that_the_page_undoes_later_is_no_success(stage):
    await stage.show("""<input id=c title=City><input title=Zip oninput="c.value = ''">
        <input type=checkbox title=Box onchange="fetch('/slow').then(() => checked = false)">""")
    for values in ({"City": "Oslo", "Zip": "1"}, {"Box": True}):
        await stage.refusal("value_refused", "fill", fields=stage.fields(values))


async def test_text_that_was_cut_short_is_not_submitted(stage):
    await stage.show(f"""<form onsubmit="say('sent')"><input title=It maxlength=3></form>{LOG}""")
    await stage.refusal("value_refused", "type", ref=stage.ref("It"), text="12345", submit=True)
    assert "sent" not in await stage.read()


async def test_an_ambiguous_option_can_be_named_by_label_or_value(stage):
    await stage.show(
        "<select title=It><option value=0>1<option value=1>2<option value=2>3</select>"
    )
    assert 'value="2"' in await stage.fill({"It": "label=2"})
    assert 'value="3"' in await stage.fill({"It": "value=2"})


async def test_editors_and_fields_behind_their_decoration_take_text(stage):
    await stage.show("""<div style="position:relative"><div style="height:0;overflow:hidden">
        <textarea title=Code onkeydown=0 oninput="drawn.append(value); value = ''"></textarea></div>
        <pre id=drawn style="height:60px;margin:0"></pre></div>
        <p style="position:relative"><input title=Mail>
        <span style="position:absolute;inset:0">E</span>
        </p><iframe srcdoc="<body title=Page><script>document.designMode = 'on'</script>">""")
    assert "\nabc" in await stage.type("Code", "abc")
    assert 'value="a@b"' in await stage.type("Mail", "a@b")
    assert "differs" not in await stage.type("Page", "a\n\nb")
