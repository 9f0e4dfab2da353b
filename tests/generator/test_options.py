"""The command line's options."""

import pytest
from support import LAUNCH, run
from support.generator import call, complaint
from support.trees import write_files


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--compiler gcc", '--compiler "gcc": expected one of gnu, other'),
        ("--backend fast", '--backend "fast": expected one of auto, object, incbin, literal'),
        ("--mro x", "unknown option --mro"),
        ("--tool bogus", "unknown option --tool"),
        ("--stamp a", "unknown option --stamp"),  # only CMake's
        ("--probe empty", "the probe is not an object file"),
        ("--probe a", "the probe is not an object file"),
        ("--probe bitcode", "the probe is LLVM bitcode"),
        ("--probe cut", "the probe is not a whole ELF object"),
        ("--probe none", "none: No such file or directory"),
    ],
)
def test_a_bad_option_is_refused(tmp_path, options, message):
    write_files(tmp_path, {"a": "a", "empty": "", "bitcode": b"BC\xc0\xde\0", "cut": b"\x7fELF\0"})
    assert f"error: {message}\n" in complaint(tmp_path, "out", *options.split(), "PATTERNS", "a")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "no command given"),
        ("build", "unknown command build"),
        ("generate --target", "--target needs a value"),
        ("generate --host=options", "unknown host options"),
        ("generate PATTERNS a DEPENDS b", "DEPENDS is for CMake"),
        ("check .", "check is for the CMake module's own use"),
        ("configure", "configure is for the CMake module's own use"),
    ],
)
def test_a_bad_command_is_refused(tmp_path, arguments, message):
    status, _, err = call(tmp_path, *arguments.split())
    assert status == 1 and f"error: {message}" in err


def test_help_lists_the_choices(tmp_path):
    assert "back end: auto, object, incbin, literal\n" in call(tmp_path, "--help")[1]


@pytest.mark.parametrize("option", [["--cache-dir", "kept"], ["--cache-dir=kept"]])
def test_the_cache_directory_is_used_in_either_spelling(tmp_path, option):
    write_files(tmp_path, {"a": "a"})
    run(LAUNCH, "generate", *option, "PATTERNS", "a", cwd=tmp_path)
    assert list(tmp_path.glob("kept/*/embedfs.cli"))


def test_a_word_that_starts_with_an_at_sign_is_a_pattern(tmp_path):
    write_files(tmp_path, {"@types/a": "a"})
    assert "@types/a" in call(tmp_path, "explain", "@types")[1]
