//! Files as people and their editors save them give the same graph as clean ones.

use super::*;

const FILES: [(&str, &str); 7] = [
    ("lib.py", "# Größe\ndef target():\n    \"\"\"Ünits.\"\"\"\n"),
    (
        "app.py",
        "from lib import target\n\n\ndef app():\n    print('é', \\\n        target())\n",
    ),
    ("generated.py", "from lib import target\ntarget()\n"),
    (
        ".gitignore",
        "generated.py\n# Ausgabe für später\nweb/skipped.ts\n",
    ),
    (
        "tsconfig.json",
        "{\n  // Aliases\n  \"compilerOptions\": {\"paths\": {\"@/*\": [\"./web/*\",],},},\n}\n",
    ),
    (
        "web/cart.ts",
        "import { price } from '@/price';\nexport function total() {\n  return price();\n}\n",
    ),
    (
        "web/price.ts",
        "/* Prix en € */\nexport function price() { return 1; }\n",
    ),
];

#[test]
fn encodings_and_line_ends_change_no_edge_and_no_line() {
    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    }
    type Form = fn(&str) -> Vec<u8>;
    let forms: [(&str, Form); 8] = [
        ("CR", |text| text.replace('\n', "\r").into()),
        ("CRLF", |text| text.replace('\n', "\r\n").into()),
        ("UTF-8 with a mark", |text| format!("\u{feff}{text}").into()),
        ("UTF-16LE with CRLF", |text| {
            utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)
        }),
        ("UTF-16BE", |text| utf16(text, u16::to_be_bytes)),
        ("Latin-1", |text| {
            text.chars().map(|character| character as u8).collect()
        }),
        ("GBK", |text| {
            text.chars()
                .flat_map(|character| {
                    if character.is_ascii() {
                        vec![character as u8]
                    } else {
                        vec![0xd6, 0xd0]
                    }
                })
                .collect()
        }),
        ("no last newline", |text| text.trim_end().into()),
    ];
    let fgd = Fgd::new();
    let project = Project::new(&FILES);
    project.write("web/skipped.ts", FILES[5].1);
    let clean = exported_calls(&fgd, project.root());
    assert_eq!(
        clean
            .lines()
            .filter(|call| call.contains("resolved"))
            .count(),
        2,
        "{clean}"
    );
    for (name, form) in forms {
        FILES
            .iter()
            .for_each(|(path, text)| project.write(path, form(text)));
        assert_eq!(exported_calls(&fgd, project.root()), clean, "{name}");
        assert!(problems(&fgd, project.root()).is_empty(), "{name}");
    }
}

#[test]
fn a_stray_byte_in_source_costs_no_call() {
    let fgd = Fgd::new();
    let project = library();
    project.write("nul.py", "SEPARATOR = '\0'\n".to_owned() + &caller("app"));
    // In Shift-JIS this character ends in the byte of a backslash.
    let shift_jis = [&b"LABEL = '\x94\x5c'\n"[..], caller("app").as_bytes()].concat();
    project.write("shift_jis.py", shift_jis);
    let found = callers(&mut connect(&fgd, project.root()));
    assert_eq!(found, ["nul.py#app", "shift_jis.py#app"]);
    assert!(problems(&fgd, project.root()).is_empty());
}

#[test]
fn a_line_appended_in_another_encoding_leaves_the_other_ignore_rules_in_force() {
    let fgd = Fgd::new();
    let project = library();
    ["app", "private"]
        .iter()
        .for_each(|name| project.write(&format!("{name}.py"), caller(name)));
    project.write(".gitignore", "private.py\nx\0\r\0\n\0");
    assert_eq!(callers(&mut connect(&fgd, project.root())), ["app.py#app"]);
}

#[test]
fn an_upper_case_extension_is_the_same_language() {
    let fgd = Fgd::new();
    let project = library();
    project.write("APP.PY", caller("app"));
    assert_eq!(callers(&mut connect(&fgd, project.root())), ["APP.PY#app"]);
}

#[test]
fn an_edit_to_a_module_resolvers_configuration_moves_the_edges() {
    let fgd = Fgd::new();
    let project = Project::new(&FILES);
    project.write("other/price.ts", FILES[6].1);
    let is_linked_to = |path| {
        let calls = exported_calls(&fgd, project.root());
        calls
            .lines()
            .any(|call| call.contains(path) && call.contains("resolved"))
    };
    assert!(is_linked_to("web/price.ts"));
    fgd.stop();
    assert!(is_linked_to("web/price.ts"));
    project.replace("tsconfig.json", "./web", "./other");
    assert!(is_linked_to("other/price.ts") && !is_linked_to("web/price.ts"));
}
