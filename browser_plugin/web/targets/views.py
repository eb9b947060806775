"""The settings page's panels for the Target, its image and the profiles' data."""

import asyncio

from django.http import HttpResponse
from django.shortcuts import aget_object_or_404, render
from django.views.decorators.http import require_GET, require_POST

from browser_plugin import host
from browser_plugin.actions import settings, targets, targets_image
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets import image, profile_data
from browser_plugin.models import BrowserProfile
from browser_plugin.web.pages import reports_errors
from browser_plugin.web.roles import HumanRequest, Role, requires


@requires(Role.ADMINISTRATOR)
@require_GET
async def target(request: HumanRequest) -> HttpResponse:
    return _target(request)


@requires(Role.ADMINISTRATOR)
@require_POST
@reports_errors
async def switch(request: HumanRequest) -> HttpResponse:
    await settings.switch_target(request.POST.get("target", ""), actor=request.user)
    return _target(request)


@requires(Role.ADMINISTRATOR)
@require_GET
async def image_state(request: HumanRequest) -> HttpResponse:
    return await _image(request)


@requires(Role.ADMINISTRATOR)
@require_POST
@reports_errors
async def pull(request: HumanRequest) -> HttpResponse:
    await targets_image.start_pull(actor=request.user)
    return await _image(request)


@requires(Role.ADMINISTRATOR)
@require_GET
async def profiles(request: HumanRequest) -> HttpResponse:
    return await _profiles(request)


@requires(Role.ADMINISTRATOR)
@require_POST
@reports_errors
async def delete(request: HumanRequest, name: str) -> HttpResponse:
    profile = await aget_object_or_404(BrowserProfile, name=name)
    await targets.delete_profile_data(profile, request.POST.get("target", ""), actor=request.user)
    return await _profiles(request)


@requires(Role.ADMINISTRATOR)
@require_POST
@reports_errors
async def adopt(request: HumanRequest, name: str) -> HttpResponse:
    profile = await aget_object_or_404(BrowserProfile, name=name)
    await targets.adopt_volume(profile, request.POST.get("identity", ""), actor=request.user)
    return await _profiles(request)


def _target(request: HumanRequest) -> HttpResponse:
    pool = host.current().pool
    return render(request, "targets/_target.html", {"target": pool.target, "barrier": pool.barrier})


async def _image(request: HumanRequest) -> HttpResponse:
    config = host.current().pool.config
    name, progress = config.container_image, image.pull_progress(config.home)
    context: dict[str, object] = {"name": name, "progress": progress}
    if progress is None:
        context["failure"] = targets_image.failures.get(name)
        try:
            context["size"] = await asyncio.to_thread(image.size, name)
        except BrowserError as error:
            context["problem"] = error
    return render(request, "targets/_image.html", context)


async def _profiles(request: HumanRequest) -> HttpResponse:
    names = [profile.name async for profile in BrowserProfile.objects.order_by("name")]
    found, problem = await asyncio.to_thread(profile_data.survey, host.current().pool.config, names)
    return render(request, "targets/_profiles.html", {"profiles": found, "problem": problem})
