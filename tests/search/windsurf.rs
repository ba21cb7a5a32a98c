//! The `windsurf` backend's wire format and key discovery. Requests are decoded by field number,
//! with no schema.

use std::io::Read;

use flate2::read::GzDecoder;
use prost::encoding::{decode_varint, encode_varint};
use serde_json::{Value, json};

use super::server::{Request, Response, Server};
use super::{assert_has, assert_no_secret, hits, search, shop};
use crate::support::{Fgd, Mcp, Project};

const KEY: &str = "made-up-windsurf-key-0123456789-wxyz";
/// Its claims are `{"exp":99999999999}`.
const TOKEN: &str = "eyJmade-up.eyJleHAiOjk5OTk5OTk5OTk5fQ.signature";

fn connect(fgd: &Fgd, project: &Project, server: &Server, variables: &[(&str, &str)]) -> Mcp {
    fgd.mcp_with(
        project.root(),
        &[
            &[("FC_BACKEND", "windsurf"), ("WS_BASE_URL", &server.url)],
            variables,
        ]
        .concat(),
    )
}

/// A service that signs anyone in, and then gives `responses` in turn.
fn service(responses: Vec<Response>) -> Server {
    Server::replying(
        [
            vec![
                Response::status(200, field(1, TOKEN)),
                Response::status(200, ""),
            ],
            responses,
        ]
        .concat(),
    )
}

fn field(number: u8, text: &str) -> Vec<u8> {
    let mut bytes = vec![number << 3 | 2];
    encode_varint(text.len() as u64, &mut bytes);
    [&bytes, text.as_bytes()].concat()
}

fn frame(flags: u8, payload: &[u8]) -> Vec<u8> {
    [&[flags], &(payload.len() as u32).to_be_bytes()[..], payload].concat()
}

fn says(text: &str) -> Response {
    Response::status(
        200,
        [
            frame(0, &[field(1, "a-message-id"), field(3, text)].concat()),
            frame(2, b"{}"),
        ]
        .concat(),
    )
}

fn gunzip(bytes: &[u8]) -> Vec<u8> {
    let mut plain = Vec::new();
    GzDecoder::new(bytes).read_to_end(&mut plain).unwrap();
    plain
}

/// A message's fields; a varint is given as its digits.
struct Fields(Vec<(u64, Vec<u8>)>);

impl Fields {
    fn of(mut message: &[u8]) -> Fields {
        let mut fields = Vec::new();
        while let Ok(key) = decode_varint(&mut message) {
            let number = decode_varint(&mut message).unwrap();
            let value = if key & 7 == 0 {
                number.to_string().into()
            } else {
                message.split_off(..number as usize).unwrap().to_vec()
            };
            fields.push((key >> 3, value));
        }
        Fields(fields)
    }

    fn of_search(request: &Request) -> Fields {
        assert_eq!(request.body[..5], frame(1, &request.body[5..])[..5]);
        Fields::of(&gunzip(&request.body[5..]))
    }

    fn messages(&self, number: u64) -> Vec<Fields> {
        self.0
            .iter()
            .filter(|field| field.0 == number)
            .map(|field| Fields::of(&field.1))
            .collect()
    }

    fn text(&self, number: u64) -> &str {
        str::from_utf8(&self.0.iter().find(|field| field.0 == number).unwrap().1).unwrap()
    }

    fn texts(&self) -> Vec<(u64, &str)> {
        self.0
            .iter()
            .map(|field| (field.0, self.text(field.0)))
            .collect()
    }
}

#[test]
fn a_search_signs_in_once_and_speaks_connect_without_describing_the_host() {
    let server = service(vec![
        says(
            r#"[TOOL_CALLS]restricted_exec[ARGS]{"command1": {"type": "rg", "pattern": "def total", "path": "/codebase"}}</s>"#,
        ),
        says(
            r#"Done.[TOOL_CALLS]answer[ARGS]{"answer": "<ANSWER><file path='/codebase/shop/cart.py'><range>6-9</range></file></ANSWER>"}"#,
        ),
    ]);
    let fgd = Fgd::new();
    let project = shop();
    let mut mcp = connect(
        &fgd,
        &project,
        &server,
        &[
            ("WINDSURF_API_KEY", KEY),
            ("WS_APP_VER", "9.9"),
            ("WS_MODEL", "M"),
        ],
    );
    assert_eq!(
        hits(&project, &search(&mut mcp, "tax")),
        ["shop/cart.py (L6-9)"]
    );

    let [token, limit, _, second] = &server.requests()[..] else {
        panic!("four requests")
    };
    assert_eq!(token.path, "/exa.auth_pb.AuthService/GetUserJwt");
    let mut metadata = vec![
        (1, "windsurf"),
        (2, "9.9"),
        (3, KEY),
        (4, "en"),
        (7, "1.9544.35"),
        (12, "windsurf"),
        (30, "\0\x01"),
    ];
    assert_eq!(Fields::of(&token.body).messages(1)[0].texts(), metadata);
    assert_eq!(
        limit.path,
        "/exa.api_server_pb.ApiServerService/CheckUserMessageRateLimit"
    );
    assert_eq!(
        [
            &limit.headers["content-type"],
            &limit.headers["content-encoding"]
        ],
        ["application/proto", "gzip"]
    );
    assert_eq!(Fields::of(&gunzip(&limit.body)).text(3), "M");

    assert_eq!(
        second.path,
        "/exa.api_server_pb.ApiServerService/GetDevstralStream"
    );
    let headers = second
        .headers
        .iter()
        .filter(|(name, _)| !["host", "content-length", "accept"].contains(&name.as_str()));
    assert_eq!(
        headers
            .map(|(name, value)| format!("{name}={value}"))
            .collect::<Vec<_>>()
            .join(" "),
        "accept-encoding=identity connect-accept-encoding=gzip connect-content-encoding=gzip \
         connect-protocol-version=1 connect-timeout-ms=30000 \
         content-type=application/connect+proto user-agent=connect-go/1.18.1 (go1.25.5)"
    );
    let request = Fields::of_search(second);
    metadata.insert(6, (21, TOKEN));
    assert_eq!(request.messages(1)[0].texts(), metadata);
    assert_eq!(
        serde_json::from_str::<Value>(request.text(3)).unwrap()[0]["function"]["name"],
        "restricted_exec"
    );
    let history = request.messages(2);
    assert_eq!(
        history
            .iter()
            .map(|message| message.text(2))
            .collect::<Vec<_>>(),
        ["5", "1", "2", "4"]
    );
    let call = &history[2].messages(6)[0];
    assert_eq!(
        [history[2].text(3), call.text(2), call.text(1)],
        ["", "restricted_exec", history[3].text(7)]
    );
    assert_has(history[3].text(3), "/codebase/shop/cart.py:6:");

    search(&mut mcp, "cart");
    assert_eq!(
        server
            .requests()
            .iter()
            .filter(|request| request.path == token.path)
            .count(),
        1
    );
}

#[test]
fn a_failure_at_any_step_gives_the_local_results_and_no_key() {
    let fgd = Fgd::new();
    let project = shop();
    let error =
        json!({"error": {"code": "permission_denied", "message": format!("{KEY} or {TOKEN}")}})
            .to_string();
    for (server, code, requests) in [
        (
            Server::replying(vec![Response::status(401, KEY)]),
            "AUTH_ERROR",
            1,
        ),
        (
            Server::replying(vec![Response::status(200, "no token")]),
            "NETWORK_ERROR",
            1,
        ),
        (
            Server::replying(vec![
                Response::status(200, field(1, TOKEN)),
                Response::status(429, ""),
            ]),
            "RATE_LIMITED",
            2,
        ),
        (
            service(vec![Response::status(200, frame(2, error.as_bytes()))]),
            "AUTH_ERROR: permission_denied: *** or ***",
            3,
        ),
        (
            service(vec![Response::status(200, "<html>")]),
            "NETWORK_ERROR",
            3,
        ),
    ] {
        let answer = search(
            &mut connect(&fgd, &project, &server, &[("WINDSURF_API_KEY", KEY)]),
            "tax rounded",
        );
        assert_has(&answer, code);
        assert_no_secret(&answer);
        assert_eq!(
            (&*hits(&project, &answer)[0], server.requests().len()),
            ("shop/pricing.py (L3-6)", requests)
        );
    }
    assert_no_secret(&fgd.log());
}

/// Windows finds the user's folders through the system, so a test cannot move them.
#[cfg(unix)]
#[test]
fn the_users_own_key_is_found_in_order_and_shown_masked() {
    let fgd = Fgd::new();
    let project = shop();
    let server = service(vec![says("")]);
    let mut mcp = connect(&fgd, &project, &server, &[]);
    assert_has(
        &mcp.error("extract_windsurf_key", json!({})),
        "Windsurf/User/globalStorage/state.vscdb",
    );
    assert_has(
        &search(&mut mcp, "tax"),
        "AUTH_ERROR: no Windsurf key was found",
    );

    let base = if cfg!(target_os = "macos") {
        "Library/Application Support"
    } else {
        ".config"
    };
    let state = fgd
        .user_home()
        .join(base)
        .join("Windsurf/User/globalStorage/state.vscdb");
    std::fs::create_dir_all(state.parent().unwrap()).unwrap();
    let database = rusqlite::Connection::open(&state).unwrap();
    database
        .execute("CREATE TABLE ItemTable (key TEXT, value BLOB)", [])
        .unwrap();
    database
        .execute(
            "INSERT INTO ItemTable VALUES ('windsurfAuthStatus', ?)",
            [json!({"apiKey": KEY}).to_string()],
        )
        .unwrap();
    let expected = format!(
        "Windsurf key ****wxyz (36 characters), from {}",
        state.display()
    );
    assert_eq!(mcp.answer("extract_windsurf_key", json!({})), expected);
    search(&mut mcp, "tax");
    assert_eq!(
        Fields::of(&server.requests()[0].body).messages(1)[0].text(3),
        KEY
    );

    if cfg!(target_os = "linux") {
        let folder = fgd.user_home().join(".local/share/devin");
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(
            folder.join("credentials.toml"),
            "token = 'short'\n[auth]\napi_key = 'made-up-devin-key'\n",
        )
        .unwrap();
        assert_has(
            &mcp.answer("extract_windsurf_key", json!({})),
            "****ey (17 characters)",
        );
    }
    let mut with_variable = connect(&fgd, &project, &server, &[("WINDSURF_API_KEY", KEY)]);
    assert_has(
        &with_variable.answer("extract_windsurf_key", json!({})),
        "from WINDSURF_API_KEY",
    );
    let mut hidden = connect(
        &fgd,
        &project,
        &server,
        &[("FC_HIDE_EXTRACT_WINDSURF_KEY_TOOL", "on")],
    );
    assert!(
        !hidden
            .tool_names()
            .contains(&"extract_windsurf_key".to_owned())
    );
}
