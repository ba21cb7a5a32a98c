use super::*;

/// `«…»` marks what must be masked, and all else must stay.
#[track_caller]
fn check(path: &str, marked: &str) {
    let text = marked.replace(['«', '»'], "");
    let pieces = marked.split(['«', '»']).enumerate();
    let expected: String = pieces
        .map(|(index, piece)| match index % 2 {
            0 => piece.to_owned(),
            _ => MASK.to_owned() + &"\n".repeat(piece.matches('\n').count()),
        })
        .collect();
    assert_eq!(mask_credentials(path, &text), expected, "{path}");
}

#[test]
fn in_data_a_credentials_value_is_masked_even_if_it_is_an_ordinary_word() {
    for (path, text) in [
        ("a.yml", "  db_password: «swordfish (old)»\nport: 1"),
        ("a.yml", "secret: |\n  «one»\n  «two»\nport: 1"),
        ("a.yml", "passwords:\n  admin: «swordfish»\nuser: ann"),
        ("a.yml", "- name: DB_PASSWORD\n  value: «swordfish»"),
        (
            "a.yml",
            "secret:\n  db:\n    value: «swordfish»\n    owner: ann",
        ),
        ("a.yml", "passwords:\n  live:\n    ann: «swordfish»"),
        ("a.yml", "- STRIPE_KEY=«swordfish»"),
        ("a.yml", "- DSN=shop:«swordfish»@tcp(db:3306)/shop"),
        ("a.yml", r#"command: ["shop", "--password", "«swordfish»"]"#),
        ("a.yml", "stringData:\n  shop: «swordfish»\nkind: Secret"),
        ("a.json", r#"{"apiKey": "«a\"b»", "port": "80"}"#),
        (
            "a.json",
            r#"{"Shop": "Server=db;User Id=sa;Password=«swordfish»;"}"#,
        ),
        ("a.ini", "DB_PASS=«hünter»"),
        (
            "a.ini",
            "[passwords]\nann = «swordfish»\n[ui]\ntheme = dark",
        ),
        ("a.xml", "<password>«swordfish»</password>"),
        ("a.config", r#"<add key="ApiKey" value="«swordfish»"/>"#),
        ("a.plist", "<key>Token</key>\n<string>«swordfish»</string>"),
        ("a.csv", "user,password\nann,«swordfish»"),
        ("a.sql", "CREATE USER ann WITH PASSWORD '«swordfish»';"),
        ("redis.conf", "requirepass «swordfish»"),
        ("Dockerfile", "ENV DB_PASSWORD «swordfish»"),
        ("a.sh", "mysql -uann -p«swordfish» shop"),
        ("a.sh", "curl -u ann:«swordfish» example.invalid"),
        ("a.sh", "deploy --token «swordfish» --now"),
    ] {
        check(path, text);
    }
}

#[test]
fn in_data_a_word_that_is_not_plainly_harmless_is_masked_under_any_name() {
    for (path, text) in [
        ("a.yml", "billing: «hunter2»"),
        ("a.yml", "hook: https://example.invalid/in/«T0a9Zk31»"),
        ("a.toml", "seed = '«xKjdPqwLmZaB»'"),
        ("a.json", r#"["ann", "«4111111111111111»"]"#),
        ("a.sh", "./unlock «open!sesame» now"),
    ] {
        check(path, text);
    }
}

#[test]
fn ordinary_data_is_left_alone() {
    for (path, text) in [
        ("a.yml", "token: ${{ secrets.T }}\npassword: ${DB_PASSWORD}"),
        (
            "a.yml",
            "image: postgres:16-bookworm2\nports: ['5432:5432']\nmemory: 512Mi",
        ),
        (
            "a.yml",
            "password_file: /run/db\nmax_tokens: 4096\nat: 2024-05-01T10:00:00Z",
        ),
        ("a.yml", "factory: shop.auth.OAuth2Backend\nstore: S3Client"),
        ("a.yml", "colour: '#3a87ad'\nneeds: ['beautifulsoup4>=4.3']"),
        ("package.json", r#"  "jsonwebtoken": "^9.0.2","#),
        (
            "a.toml",
            "blake3 = { version = \"1.5\", features = [\"std\"] }",
        ),
        (
            "a.sh",
            "python3 -m build 2>&1 | sha256sum > \"$OUT/x86_64.txt\"",
        ),
        (
            "a.html",
            r#"<input type="password" name="password1"> {{ user.address2 }}"#,
        ),
    ] {
        check(path, text);
    }
}

#[test]
fn credentials_in_code_and_prose_are_masked() {
    for (path, text) in [
        ("a.py", "def f(user='me', password: str = '«swordfish»'):"),
        ("a.py", "SECRET_KEY = (\n  '«one»'\n  '«two»'\n)"),
        ("a.py", "TOKEN = '''«one\ntwo»'''"),
        ("a.py", "getenv('DB_PASSWORD', '«swordfish»')"),
        ("a.py", "URL = 'postgres://me:«sword@fish»@db/x'"),
        ("a.py", "smtp.login('ann', '«swordfish»')"),
        ("a.py", "STRIPE_KEY = '«hunter2»'"),
        ("a.py", "if password == '«hunter2»':"),
        ("a.py", "# password: «hunter2»"),
        ("a.rs", r#"const API_TOKEN: &'static str = "«swordfish»";"#),
        ("a.go", "var authToken string = `«swordfish»`"),
        ("a.c", r#"#define WIFI_PASSWORD "«swordfish»""#),
        ("a.cs", r#"Open("Server=db;Password=«swordfish»;");"#),
        ("A.java", r#"settings.put("password", "«swordfish»");"#),
        ("A.java", r#"source.setPassword("«swordfish»");"#),
        ("a.js", "const secret = process.env.SECRET || '«swordfish»'"),
        ("a.js", "send('«ghp_0123456789abcdefgh»')"),
        ("a.js", "new Client('«9f86d081884c7d659a2feaa0c55ad015»')"),
        ("a.md", "Run `export DB_PASSWORD=«swordfish»` first."),
        (
            "a.js",
            "new Client('«mK3dQz8Lw/Xb7RtY2e/hN5uVc9aPj4sGf1oZi6qE»')",
        ),
        ("a.md", "The admin password is «hunter2»"),
    ] {
        check(path, text);
    }
}

#[test]
fn code_that_only_handles_credentials_is_left_alone() {
    for text in [
        "def check_password(self, password: str, token: Token = None):",
        "token = request.headers.get('X')",
        "connect(\n    password=password1,\n)",
        "tokenizer = 'simple'",
        "token_type = 'bearer'",
        "token.text = 'end'",
        "if token == 'end':",
        "fields = ['password', 'email']",
        "password = ''",
        "headers['Authorization'] = 'Bearer ' + token",
        "word = input('Password: ') + 'x'",
        "url = f'postgres://{user}:{password}@db'",
        "convertUtf8ToUtf16BeOrUtf32Le(text)",
    ] {
        check("a.py", text);
    }
}

fn key_in_pem_form() -> String {
    let line = |word| format!("-----{word} OPENSSH PRIVATE KEY-----\n");
    line("BEGIN") + "made\nup\n" + &line("END")
}

#[test]
fn a_part_is_judged_by_the_lines_above_it() {
    let embedded_key = format!("pem = '''{}'''", key_in_pem_form());
    for (path, text) in [
        ("a.py", "SECRET_KEY = (\n  'made'\n  'up'\n)"),
        ("a.yml", "tokens:\n- made\n- up\n"),
        ("a.py", &embedded_key),
    ] {
        let start = text.find("up").unwrap();
        assert_eq!(mask_part(path, text, start..start + 2), MASK, "{text}");
    }
}

#[test]
fn a_key_file_is_told_from_a_file_that_holds_or_names_a_key() {
    let key = key_in_pem_form();
    let certificate = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
    assert!(is_private_key(&key));
    assert!(is_private_key(
        &format!("{certificate}{key}").replace('\n', "\r\n")
    ));
    assert!(is_private_key(r#"{"kty": "EC", "d": "made-up"}"#));
    assert!(!is_private_key(certificate));
    assert!(!is_private_key(&format!("pem = '''\n{key}'''")));
}

#[test]
fn any_part_of_any_text_keeps_its_line_breaks() {
    let mut random = fastrand::Rng::with_seed(3);
    let pieces = [
        "password", "--token", "key", ": ", "=", "\"", "'''", "\n", "\r\n", " ", "é", "车", "[",
        "(", ">", "</", "hunter2", "\\", ",", "://a:", "@",
    ];
    for round in 0..3000 {
        let text: String = (0..random.usize(..24))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        let start = text.floor_char_boundary(random.usize(..=text.len()));
        let path = ["a.py", "a.yml", "a.md", "a.csv"][round % 4];
        let masked = mask_part(path, &text, start..text.len());
        assert_eq!(
            masked.matches('\n').count(),
            text[start..].matches('\n').count(),
            "{text:?}"
        );
    }
}
