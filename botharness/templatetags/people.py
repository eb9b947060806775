from django import template
from django.db.models import QuerySet

from botharness.models import SignInLink
from botharness.people import signing_in
from browser_plugin.web.roles import HumanRequest

register = template.Library()


@register.simple_tag
def unseen_links(request: HumanRequest) -> QuerySet[SignInLink]:
    return signing_in.news_for(request)
