import random

import pytest
from embedfs.request.directives import find_sets
from support.generator import call, generate
from support.trees import write_files

HEAD = "#include <embedfs/embed.hpp>\n"
MARK = "//embedfs:embed a\n"
FS = "extern const embedfs::fs v;\n"


def scan(text):
    faults = []
    variables = find_sets("m.cpp", text, faults)
    found = [
        ("::".join([*v.namespaces, v.name]), v.type, [p.text for p in v.groups[0].patterns])
        for v in variables
    ]
    return found, [f"{fault.place}: {fault.message}" for fault in faults]


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        (MARK + "extern std::string_view const v;", "v", "string"),
        (MARK + "const extern ::embedfs :: bytes\n  v ;", "v", "bytes"),
        (MARK + "[[maybe_unused]] extern constinit embedfs::fs v;", "v", "fs"),
        (MARK + "\n// why\n/* and */ " + FS, "v", "fs"),
        ("\t " + MARK + FS, "v", "fs"),
        ("namespace a::b { inline namespace c {\n" + MARK + FS + "}}", "a::b::inline c::v", "fs"),
        ("namespace a::inline b\n{\n" + MARK + FS + "}", "a::inline b::v", "fs"),
        ("using namespace std; namespace [[deprecated]] a {\n" + MARK + FS + "}", "a::v", "fs"),
        ('extern "C++" {\n' + MARK + FS + "}", "v", "fs"),
        ("#if A\nvoid f() {\n#else\nvoid f(int) {\n#endif\n}\n" + MARK + FS, "v", "fs"),
        ("#if 0\n{ don't\n" + MARK + FS + "#else\n" + MARK + FS + "#endif", "v", "fs"),
        ("#define OPEN \\\n {\n" + MARK + FS, "v", "fs"),
        ("QT_BEGIN_NAMESPACE\nclass Q;\nQT_END_NAMESPACE\n" + MARK + FS, "v", "fs"),
        ("// embedfs: the assets\n// embedfs::fs is a value\n" + MARK + FS, "v", "fs"),
        ("// go:embed does the same\nint x;\n// embed it\n" + MARK + FS, "v", "fs"),
        ("// embedded elsewhere\nextern const embedfs::fs w;\n" + MARK + FS, "v", "fs"),
        ("using namespace OPENEXR_NAMESPACE;\nenum {START_NAMESPACE};\n" + MARK + FS, "v", "fs"),
        (MARK + FS + "#define TRY try {\nvoid f() { TRY } catch (...) {} }", "v", "fs"),
        ("X_NAMESPACE_BEGIN namespace d {\n} X_NAMESPACE_END\n" + MARK + FS, "v", "fs"),
        ("X_NAMESPACE_BEGIN\nint i; X_NAMESPACE_END\n" + MARK + FS, "v", "fs"),
        ("export module m;\n" + MARK + 'export extern "C++" const embedfs::fs v;', "v", "fs"),
        ('module m;\nextern "C++" {\n' + MARK + FS + "}", "v", "fs"),
        ("struct module {};\nmodule m;\nint f(module x);\n" + MARK + FS, "v", "fs"),
        ("// //embedfs:embed off\n" + MARK + FS, "v", "fs"),
    ],
)
def test_accepts(text, name, kind):
    assert scan(HEAD + text) == ([(name, kind, ["a"])], [])


@pytest.mark.parametrize("top", ["// Top.\n", "#pragma once\n#include <x>\n"])
def test_an_include_guard_is_no_condition(top):
    text = top + "#ifndef M_HPP\n#define M_HPP\n" + HEAD + MARK + FS + "#endif\n"
    assert scan(text) == ([("v", "fs", ["a"])], [])


def test_quoting_and_several_lines():
    text = '//embedfs:embed "two words" `r\\aw`\tb\n//embedfs:embed "q\\"\\u00e9\\\\[" it\'s\n'
    patterns = ["two words", "r\\aw", "b", 'q"é\\[', "it's"]
    assert scan(HEAD + text + FS) == ([("v", "fs", patterns)], [])


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("void f() {\n  " + MARK + FS + "}", "3:3: embedfs:embed cannot apply to var inside func"),
        ("struct s {\n" + MARK + "static const embedfs::fs v; };", "apply to class member"),
        (MARK + "int v;", "2:1: embedfs:embed cannot apply to var of type int"),
        (MARK + "extern const char* v;", "of type char*"),
        (MARK + "extern const unsigned char v[];", "of type unsigned char[]"),
        (MARK + "extern const std::map<int, int> v;", "of type std::map<int, int>"),
        (MARK + "extern const embedfs::fs& v;", "of type embedfs::fs&"),
        (MARK + "static const embedfs::fs v;", "apply to static var"),
        (MARK + "extern thread_local embedfs::fs v;", "apply to thread_local var"),
        (MARK + "const embedfs::fs v;", "not a plain extern declaration"),
        (MARK + 'extern const std::string_view v = "x";', "var with initializer"),
        (MARK + "extern const embedfs::fs v{};", "var with initializer"),
        (MARK + "extern const embedfs::fs v, w;", "multiple vars"),
        (MARK + 'extern "C" const embedfs::fs v;', 'extern "C" var'),
        ('extern "C" {\n' + MARK + FS + "}", 'extern "C" var'),
        ("namespace {\n" + MARK + FS + "}", "unnamed namespace"),
        ("#ifdef DEBUG\n" + MARK + FS + "#endif", "var under #if"),
        ("#if A\nnamespace a {\n#endif\n" + MARK + FS + "}", "namespace opened under #if"),
        ("LIB_BEGIN_NAMESPACE\n" + MARK + FS, "namespace that a macro opens"),
        ("QT_BEGIN_NAMESPACE\nVENDOR_NAMESPACE\n" + MARK + FS, "namespace that a macro opens"),
        ("#define NS app\nnamespace NS {\n" + MARK + FS + "}", "namespace that a macro names"),
        (
            "namespace a { void f() { TRY } }\n" + MARK + FS + "}",
            "cannot tell which namespace this directive is in",
        ),
        ("#ifndef L\n#define L\n#else\n" + MARK + FS + "#endif", "var under #if"),
        ("#ifndef L\n#define L 0\n" + MARK + FS + "#endif", "var under #if"),
        (MARK + "extern const string_view v;", "of type string_view"),
        ("export module m.n:part;\n" + MARK + FS, "var that belongs to a C++20 module"),
        ("module m;\n" + MARK + "export " + FS, "var that belongs to a C++20 module"),
        ('module m; extern "C" int f(); namespace n {\n' + MARK + FS + "}", "a C++20 module"),
        ("int i; X_NAMESPACE_BEGIN\n" + MARK + FS, "namespace that a macro opens"),
        ("//embedfs:embed a // logo\n" + FS, "2:19: pattern //: invalid pattern syntax"),
        ("//embedfs: a\n" + FS, "misplaced"),
        ("//embed a\n" + FS, "misplaced"),
        ("//embedfsembed a\n" + FS, "misplaced"),
        ("//#embedfs:embed a\n" + FS, "misplaced"),
        (MARK, "2:1: misplaced embedfs:embed directive"),
        (MARK + "int f();", "misplaced"),
        (MARK + "#include <x>\n" + FS, "misplaced"),
        (FS[:-1] + " " + MARK, "2:29: misplaced"),
        ("// embedfs:embed a\n" + FS, "misplaced"),
        ("///embedfs:embed a\n" + FS, "misplaced"),
        ("//embedfs: embed a\n" + FS, "misplaced"),
        ("//embedfs::embed a\n" + FS, "misplaced"),
        ("//embedfs:emebd a\n" + FS, "misplaced"),
        ("//embedf:embed a\n" + FS, "misplaced"),
        ("//Embedfs:Embed a\n" + FS, "misplaced"),
        ("//embedfs:embeda\n" + FS, "misplaced"),
        ("//go:embed a\n" + FS, "misplaced"),
        ("//embedfs:embed\n" + FS, "usage: //embedfs:embed pattern..."),
        ('//embedfs:embed a "b\n' + FS, "2:19: the quote is never closed"),
    ],
)
def test_refuses(text, fault):
    found, faults = scan(HEAD + text)
    assert not found and len(faults) == 1 and fault in faults[0]


def test_a_commented_include_does_not_count():
    wanted = ["m.cpp:2:1: embedfs:embed requires #include <embedfs/embed.hpp>"]
    assert scan("// " + HEAD + MARK + FS)[1] == wanted


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: b"// caf\xe9\n" + text,
        lambda text: text.replace(b"//embedfs", b"// \xd5\x5c\n//embedfs"),  # GBK ending in 0x5C
        lambda text: text.replace(b" a\n", b" a \t\n"),
    ],
)
def test_sources_as_people_save_them(tmp_path, spoil):
    (tmp_path / "a").write_text("a")
    outputs = []
    for text in (HEAD + MARK + FS).encode(), spoil((HEAD + MARK + FS).encode()):
        (tmp_path / "m.cpp").write_bytes(text)
        outputs.append(call(tmp_path, "explain", "SOURCES", "m.cpp"))
    assert outputs[0] == outputs[1] and "v (fs): 1 file" in outputs[0][1]


def test_an_inline_namespace_may_be_reopened_without_the_word(tmp_path):
    text = f"namespace n {{\n{MARK}{FS}}} inline namespace n {{\n{MARK}{FS.replace(' v', ' w')}}}"
    write_files(tmp_path, {"a": "a", "m.cpp": HEAD + text})
    assert call(tmp_path, "generate", "SOURCES", "m.cpp")[0] == 0
    assert (tmp_path / "assets.embed.cpp").read_text().count("inline namespace n {") == 2


def test_utf16_is_named(tmp_path):
    (tmp_path / "m.cpp").write_text(HEAD + MARK + FS, encoding="utf-16")
    assert "save it as UTF-8" in call(tmp_path, "explain", "SOURCES", "m.cpp")[2]


DECOYS = [
    'const char* s = "//embedfs:embed no { \\" }";',
    'auto r = R"(\n//embedfs:embed no\n" { )";',
    'auto r = u8R"x()"\n//embedfs:embed no\n})x";',
    'auto notraw = FOOR"(";',
    "/* {\n//embedfs:embed no\n' \" */",
    "// a comment { that goes on \\\n//embedfs:embed no",
    "char c[] = {'{', '\"', '\\'', u8'}', L'\\\\'};",
    "int n = 1'000 + 0xAB'CD; char q = '{';",
    "struct s { int f() { return 1; } };",
    "auto l = [] { using namespace std; };",
    "#define M(x) do { \\\n x;",
    "#if X\nint f() {\n#else\nint f(int) {\n#endif\n}",
    "void g() {\n#if E\ntry {\n#else\n#endif\n#if E\n} catch (...) {}\n#endif\n}",
    "namespace alias = std;",
    'extern "C" { int g(); }',
]


@pytest.mark.parametrize("seed", range(5))
def test_finds_exactly_the_real_directives_among_decoys(seed):
    rng = random.Random(seed)
    lines, open_names, expected = [HEAD], [], []
    for number in range(600):
        choice = rng.random()
        if choice < 0.1:
            open_names.append(f"n{number}")
            lines.append(f"namespace n{number} {rng.choice(['', '/* } */', chr(10)])}{{")
        elif choice < 0.2 and open_names:
            open_names.pop()
            lines.append("}")
        elif choice < 0.35:
            lines.append(f"//embedfs:embed p{number}\nextern const embedfs::fs v{number};")
            expected.append(("::".join([*open_names, f"v{number}"]), "fs", [f"p{number}"]))
        else:
            lines.append(rng.choice(DECOYS))
    assert scan("\n".join(lines) + "\n}" * len(open_names)) == (expected, [])


def test_any_text_gives_variables_or_faults():
    rng = random.Random(7)
    pieces = [*"{}\"'\\\n#;(),=<>", "/*", "*/", "//", 'R"(', "#if ", "#else", "#endif", "\0"]
    pieces += [MARK, FS, HEAD, "namespace ", "extern ", "const ", "embedfs::fs ", "v", "::"]
    outcomes = [scan("".join(rng.choices(pieces, k=25))) for _ in range(3000)]
    assert any(found for found, _ in outcomes) and any(faults for _, faults in outcomes)


def test_a_comment_after_a_directive_is_named(tmp_path):
    write_files(tmp_path, {"m.cpp": HEAD + "//embedfs:embed a // logo\n" + FS})
    assert "put a comment on a line above it" in call(tmp_path, "explain", "SOURCES", "m.cpp")[2]


def test_a_view_does_not_cost_a_file_its_encodings(tmp_path):
    view = MARK + "extern const std::string_view text;\n"
    write_files(tmp_path, {"m.cpp": HEAD + view + MARK + FS})
    for text in ("one ", "two "):
        write_files(tmp_path, {"a": text * 500})
        generate(
            tmp_path,
            tmp_path / "out",
            *["SOURCES", "m.cpp", "PRECOMPRESS", "br", "COMPRESS", "gzip"],
        )
        listed = call(tmp_path, "list", "out/assets.embed.state/image")[1]
        assert listed.count(" plain+gzip+br a\n") == 2


def test_a_global_module_fragment_may_hold_braces():
    text = f'module;\nextern "C" {{\n#include <a.h>\n}}\n{HEAD}export module m;\n{MARK}{FS}'
    assert "belongs to a C++20 module" in scan(text)[1][0]
