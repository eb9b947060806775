"""Chrome's accessibility tree is the oracle for roles and names."""

from collections import Counter

from botharness.client import Result
from browser_plugin.engine import forms, looking, navigation
from browser_plugin.engine.acting import act

ROLES = {"link", "button", "textbox", "searchbox", "checkbox", "radio", "combobox", "listbox"}
ROLES |= {"spinbutton", "slider", "tab", "menuitem", "switch"}
DOCS = ["index", "library/json", "library/functions", "tutorial/index", "genindex-J", "search"]
DOCS += ["py-modindex", "faq/general", "c-api/list", "howto/logging", "download"]
ADMIN = ["", "auth/user/", "auth/user/1/change/", "auth/book/add/", "auth/group/add/"]
ADMIN += ["password_change/", "auth/user/2/delete/"]


async def read(seat):
    text = await looking.look(seat, looking.Query(max_chars=1_000_000))
    return Result([{"type": "text", "text": text}])


async def compare(seat, urls):
    """Every control as we name it, and as Chrome does."""
    ours, chromes = Counter(), Counter()
    for url in urls:
        await navigation.open_url(seat, url)
        ours.update((c.role, c.name) for c in (await read(seat)).controls() if c.role in ROLES)
        for node in (await seat.tab.session.send("Accessibility.getFullAXTree"))["nodes"]:
            role = node["role"]["value"].replace("DisclosureTriangle", "button")
            role = "link" if role in ("doc-noteref", "doc-backlink") else role
            if role in ROLES and not node["ignored"]:
                chromes[role, " ".join(node["name"]["value"].split())] += 1
    return ours, chromes


def assert_agreement(ours, chromes):
    assert ours.total() > 200
    assert (ours & chromes).total() >= 0.99 * ours.total(), ours - chromes


async def test_in_the_python_docs(seat, python_docs):
    ours, chromes = await compare(seat, [f"{python_docs}/{page}.html" for page in DOCS])
    assert_agreement(ours, chromes)
    assert_agreement(chromes, ours)


async def test_in_the_django_admin(seat, django_admin):
    await navigation.open_url(seat, django_admin)
    name, password = (control.ref for control in (await read(seat)).controls("textbox"))
    await act(seat, lambda step: forms.type_text(step, name, "keeper", submit=False))
    await act(seat, lambda step: forms.type_text(step, password, "shelf-key-41", submit=True))
    ours, chromes = await compare(seat, [django_admin + page for page in ADMIN])
    assert_agreement(ours, chromes)
    # The tree also has a link that is off the screen until it is tabbed to.
    del chromes["link", "Skip to main content"]
    assert_agreement(chromes, ours)
