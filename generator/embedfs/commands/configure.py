"""`embedfs configure FILE`: runs once as CMake finishes configuring, over all its calls.

It checks them, and writes each set's headers so that editors can parse the user's sources. It
answers in JSON, with what CMake cannot tell from a call without reading every keyword.
"""

from __future__ import annotations

import json
import os

from ..base.errors import UserError, UserErrors
from ..base.files import make_directory, remove
from ..base.names import HEADER, STATE
from ..base.paths import join, real_path
from ..emit.render import Renderer
from ..emit.sources import Sources
from ..hosts.cmake import CMake
from ..hosts.cmake_targets import targets_in
from ..image import codecs
from ..request.keywords import read_calls
from ..request.model import Call
from ..state import cache, live_sets
from .derived import backend_of, declaration_of, interface_of


def run(arguments: list[str]) -> None:
    hosts = CMake.open_configured(arguments)
    if not hosts:
        raise UserError("configure is for the CMake module's own use")
    backends = _check(hosts)
    _write_headers(hosts)
    _remove_other_stamps(hosts)
    _forget_other_live_sets(hosts)
    inputs = {
        given.inputs_target: _inputs_of(call, host)
        for host in hosts
        for call, given in zip(host.calls, (host, *host.later))
        if given.inputs_target
    }
    print(json.dumps({"backends": ";".join(backends), "inputs": inputs}, ensure_ascii=False))


def _inputs_of(call: Call, host: CMake) -> dict[str, str]:
    """Two CMake lists: what DEPENDS takes, and the targets that need only be built first."""
    named = targets_in(" ".join(word.text for word in call.words), host.target)
    depends = read_calls([call], host.stem).depends + named.computed
    return {"depends": ";".join(depends), "targets": ";".join(named.plain)}


def _check(hosts: list[CMake]) -> list[str]:
    """Gives each set's back end."""
    backends, errors = [], []
    for host in hosts:
        try:
            with host:
                request = host.read_request()
                host.check_configured_spelling()
                for encoding in request.encodings:
                    codecs.require(encoding)
                backends.append(backend_of(host).name)
        except UserError as error:
            errors.append(error)
    if errors:
        raise UserErrors(errors)
    return backends


def _write_headers(hosts: list[CMake]) -> None:
    cache_dir, jinja_path = hosts[0].cache_dir, hosts[0].jinja_path
    old = cache.load_headers(cache_dir)
    renderer = Renderer(old, jinja_path, cache_dir)
    for host in hosts:
        interface = interface_of(host, [declaration_of(host.request.spec)])
        for directory in host.in_each_configuration(host.output_dir):
            host.move_to(directory)
            make_directory(host.state_dir)
            # With LIVE $<CONFIG:Debug>, only a build knows the right header. Ours would replace it
            # at each configuration, and so have its users compiled again.
            if "LIVE" in host.request.given and os.path.exists(host.output(HEADER)):
                continue
            Sources(renderer, host.outputs(), interface).write_headers()
    if renderer.written != old:
        cache.save_headers(cache_dir, renderer.written)


def _remove_other_stamps(hosts: list[CMake]) -> None:
    """Or the check would go on looking at the files of sets that have left the project."""
    folder = os.path.dirname(hosts[0].stamp)
    make_directory(folder)
    ours = {stamp for host in hosts for stamp in host.in_each_configuration(host.stamp)}
    for name in os.listdir(folder):
        if f"{folder}/{name}" not in ours:
            remove(f"{folder}/{name}")


def _forget_other_live_sets(hosts: list[CMake]) -> None:
    """Or the watcher would do the same."""
    state_dirs = [
        join(real_path(directory), host.stem + STATE)
        for host in hosts
        if "LIVE" in host.request.given
        for directory in host.in_each_configuration(host.output_dir)
    ]
    live_sets.keep_only(hosts[0].build_tree(), state_dirs)
