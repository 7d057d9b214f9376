"""Whether each build that had a Rust item still has it."""

from collections.abc import Iterator, Sequence
from itertools import product

from sayso.symbols.compatibility.faults import doubt
from sayso.symbols.languages.rust import facts
from sayso.symbols.languages.rust.conditions import Condition, parse, subsets
from sayso.symbols.model import Symbol

_ON_ALL = {'target_pointer_width="64"', 'target_endian="little"', 'panic="unwind"', "target_has_atomic"} | {
    f'target_has_atomic="{width}"' for width in ("8", "16", "32", "64", "ptr")
}
_UNIX = {"unix", 'target_family="unix"'}
_X86 = {'target_arch="x86_64"', 'target_feature="sse2"'}
_COMMON_PLATFORMS = (
    {*_ON_ALL, *_UNIX, *_X86, 'target_os="linux"', 'target_env="gnu"'},
    {*_ON_ALL, *_UNIX, 'target_arch="aarch64"', 'target_os="macos"', 'target_vendor="apple"', 'target_feature="neon"'},
    {*_ON_ALL, *_X86, "windows", 'target_family="windows"', 'target_os="windows"', 'target_env="msvc"'},
)
_EXCLUSIVE_OPTIONS = ("target_os=", "target_arch=")
_MAX_OPTIONS = 10  # each one doubles the builds to try
_PLATFORM_OPTIONS = ("target_", "unix", "windows", "panic=")


def lost_builds(old_text: str, new_text: str, new_symbols: Sequence[Symbol], subject: str = "it") -> Iterator[str]:
    """Yield a fault if the new condition fails where the old one held.

    It is a break if features alone lead to that on Linux, macOS or Windows. On other platforms the old code may
    never have compiled, and other options are set by build scripts.
    """
    if not new_text or old_text == new_text:
        return
    change = f"{subject} now exists only under `cfg({new_text})`"
    old = parse(old_text)
    new = parse(new_text)
    options = old.options() | new.options()
    free = [option for option in options if not option.startswith(_EXCLUSIVE_OPTIONS)]
    if len(free) > _MAX_OPTIONS or len(options) > 4 * _MAX_OPTIONS:
        yield doubt(change)
        return
    enablers = [pair.split("<") for symbol in new_symbols for pair in facts.fact(symbol, facts.FEATURE_ENABLERS)]
    features = {option for option in options if option.startswith("feature=")}
    others = subsets(option for option in options - features if not option.startswith(_PLATFORM_OPTIONS))
    # A feature that the old condition does not name can only be in the way where features exclude each other.
    for chosen in subsets(features & old.options()):
        for platform in _COMMON_PLATFORMS:
            if all(_is_lost(old, new, chosen | platform | other, enablers) for other in others):
                yield change
                return
    if any(_is_lost(old, new, chosen, enablers) for chosen in _builds(options)):
        yield doubt(change)


def _is_lost(old: Condition, new: Condition, options: set[str], enablers: list[list[str]]) -> bool:
    enabled = {f'feature="{pair[0]}"' for pair in enablers if f'feature="{pair[-1]}"' in options}
    return old.holds(options | enabled) and old.holds(options) and not new.holds(options | enabled)


def _builds(options: set[str]) -> Iterator[set[str]]:
    """Yield each way to choose among some options. A build has one system and one processor."""
    free = {option for option in options if not option.startswith(_EXCLUSIVE_OPTIONS)}
    choices = [["", *(option for option in options if option.startswith(kind))] for kind in _EXCLUSIVE_OPTIONS]
    for chosen, exclusive in product(subsets(free), product(*choices)):
        build = {*chosen, *exclusive}
        if not {"unix", "windows"} <= build:
            yield build
