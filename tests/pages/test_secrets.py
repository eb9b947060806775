"""The value of a field that is, or ever was, a secret's is in no result."""

import pytest

SECRET = "83619274"


def leaked(stage):
    return [result.text for result in stage.results if SECRET in result.text]


@pytest.mark.parametrize(
    "field",
    [
        "<input type=password title=It>",
        "<input autocomplete=one-time-code title=It>",
        "<input autocomplete='billing cc-number' title=It>",
        "<input name=cardNumber title=It>",
        "<input style='-webkit-text-security:disc' title=It>",
    ],
)
async def test_a_secret_field_is_only_ever_filled_or_empty(stage, field):
    assert 'textbox "It"]' in await stage.show(field)
    assert 'textbox "It" filled]' in await stage.type("It", SECRET)
    assert "Nothing on the page matches" in await stage.do("observe", find=SECRET)
    await stage.refusal("timeout", "wait", text=SECRET[:6], ms=0)
    assert 'textbox "It"]' in await stage.type("It", "")
    assert not leaked(stage)


async def test_a_password_stays_secret_when_the_page_shows_it(stage):
    await stage.show(f"""<input id=a type=password title=Early value=x{SECRET}>
        <input id=b type=password title=Swapped><p id=echo></p>
        <button onclick="b.outerHTML = `<input title=Swapped value=${{b.value}}>`;
            echo.textContent = 'It is ' + a.value">Show</button>
        <script>a.type = 'text'; b.value = '{SECRET}y'</script>""")
    await stage.click("Show")
    assert (await stage.read()).count("filled") == 2
    assert not leaked(stage)


async def test_a_secret_that_the_page_reformats_or_sends_in_an_address_is_not_told(stage):
    await stage.show("""<form action=/slow><input type=password name=p title=It
        oninput="this.value = this.value.slice(0, 8)"></form>""")
    assert "differs" in await stage.type("It", SECRET + "99")
    assert "slow answer" in await stage.do("press_key", key="Enter")
    await stage.do("tabs", action="list")
    assert not leaked(stage)


@pytest.mark.parametrize(
    "page",
    [
        "<input id=a type=password title=It><script>a.type = 'text'</script>",
        "<a><x-y><template shadowrootmode=open><input name=otp title=It></template></x-y></a>",
    ],
)
async def test_a_shown_password_is_hidden_in_screenshots(stage, page):
    await stage.show(page)
    pictures = []
    for secret in ("WWWWWWWW", "iiii"):
        await stage.type("It", secret)
        pictures.append((await stage.call("screenshot", ref=stage.ref("It"))).images)
    assert pictures[0]
    assert pictures[0] == pictures[1]


async def test_a_short_secret_is_masked_above_its_field_too(stage):
    assert "4821" not in await stage.show("<p>4821</p><input title=PIN value=4821>")
    assert "4821" not in await stage.read()


async def test_a_code_in_boxes_or_echoed_with_spaces_is_not_told(stage):
    boxes = "<input maxlength=1>" * 7
    await stage.show(f"""<div><input maxlength=1 title=It autocomplete=one-time-code>{boxes}</div>
        <p id=echo></p><script>oninput = ({{target, data}}) => {{
        echo.append(data + ' '); target.nextElementSibling?.focus() }}</script>""")
    await stage.type("It", SECRET)
    text = await stage.read()
    assert text.count("filled") == 8
    assert "8 3 6" not in text


async def test_a_user_name_that_equals_a_short_password_does_not_give_it_away(stage):
    await stage.show("<input title=User><input type=password title=It>")
    await stage.fill({"It": "admin", "User": "admin"})
    assert 'textbox "User" value="admin"' in await stage.read()
