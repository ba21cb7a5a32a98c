//! The loopback listener, over plain HTTP. The page itself is driven in `tests/browser`.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};

use serde_json::{Value, json};

use crate::support::{Fgd, PATIENCE, Project};

struct Site {
    port: u16,
    token: String,
    mcp_path: String,
    fgd: Fgd,
    project: Project,
}

struct Response {
    status: u16,
    head: String,
    body: String,
}

impl Site {
    fn open() -> Site {
        let fgd = Fgd::new();
        let project = Project::new(&[("app.py", "def greet(): ...\ndef main(): greet()\n")]);
        fgd.run(&["index", project.root_str()]);
        let address: Value =
            serde_json::from_str(&fgd.run(&["ui", project.root_str(), "--json"])).unwrap();
        let mcp_url = address["mcp_url"].as_str().unwrap();
        Site {
            port: address["port"].as_u64().unwrap() as u16,
            token: address["token"].as_str().unwrap().to_owned(),
            mcp_path: mcp_url[mcp_url.find("/mcp").unwrap()..].to_owned(),
            fgd,
            project,
        }
    }

    /// A GET, or with a body a POST.
    fn send(&self, path: &str, headers: &[&str], body: Option<Value>) -> Response {
        let (method, body) = body.map_or(("GET", String::new()), |body| ("POST", body.to_string()));
        self.exchange(method, path, headers, &body)
    }

    /// HTTP/1.0 has the answer end with the connection, in one piece.
    fn exchange(&self, method: &str, path: &str, headers: &[&str], body: &str) -> Response {
        let mut request = format!(
            "{method} {path} HTTP/1.0\r\nContent-Length: {}\r\n",
            body.len()
        );
        let host = format!("Host: 127.0.0.1:{}", self.port);
        let has_host = headers.iter().any(|header| header.starts_with("Host:"));
        headers
            .iter()
            .copied()
            .chain((!has_host).then_some(host.as_str()))
            .for_each(|header| request.extend([header, "\r\n"]));
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
            .write_all(format!("{request}\r\n{body}").as_bytes())
            .unwrap();
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Response {
            status: head[9..12].parse().unwrap(),
            head: head.to_owned(),
            body: body.to_owned(),
        }
    }

    fn bearer(&self) -> String {
        format!("Authorization: Bearer {}", self.token)
    }

    /// Shakes hands, and returns the header that names the session.
    fn start_session(&self, path: &str) -> String {
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "0"}});
        let head = self
            .post_mcp(
                path,
                "X-Session: none",
                json!({"id": 0, "method": "initialize", "params": hello}),
            )
            .head;
        let session = head
            .lines()
            .find(|line| line.starts_with("mcp-session-id"))
            .unwrap()
            .to_owned();
        self.post_mcp(
            path,
            &session,
            json!({"method": "notifications/initialized"}),
        );
        session
    }

    fn post_mcp(&self, path: &str, session: &str, mut message: Value) -> Response {
        message["jsonrpc"] = "2.0".into();
        let headers = [
            &self.bearer(),
            session,
            "Content-Type: application/json",
            "Accept: application/json, text/event-stream",
        ];
        self.send(path, &headers, Some(message))
    }

    fn call(&self, session: &str, tool: &str, arguments: Value) -> String {
        let message = json!({"id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}});
        let events = self.post_mcp("/mcp", session, message).body;
        let reply: Value = events
            .lines()
            .rev()
            .find_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok())
            .unwrap();
        reply["result"]["content"][0]["text"]
            .as_str()
            .unwrap()
            .to_owned()
    }
}

#[test]
fn all_that_holds_the_users_data_needs_the_token() {
    let site = Site::open();
    for path in [
        "/",
        "/api/projects",
        "/api/map",
        "/api/entries",
        "/api/file",
        "/api/symbol",
        "/api/place",
        "/api/tools/read_code",
        "/mcp",
        "/?token=",
        "/?token=wrong",
    ] {
        assert_eq!(site.send(path, &[], None).status, 401, "{path}");
        assert_eq!(
            site.send(path, &["Authorization: Bearer wrong"], Some(json!({})))
                .status,
            401,
            "{path}"
        );
    }
    assert_eq!(
        [
            site.send("/healthz", &[], None).status,
            site.send("/app.js", &[], None).status
        ],
        [200, 200]
    );
    assert_eq!(site.send("/../Cargo.toml", &[], None).status, 404);
    let page = site.send(&format!("/?token={}", site.token), &[], None);
    assert!(
        page.body.contains("/app.js")
            && page
                .head
                .contains("content-security-policy: default-src 'none'")
    );
    assert!(
        site.send("/api/projects", &[&site.bearer()], None)
            .body
            .contains("\"source_files\":1")
    );
}

#[test]
fn another_host_or_origin_is_refused_whatever_the_token() {
    let site = Site::open();
    let status = |header: String| {
        ["/api/projects", "/healthz"]
            .map(|path| site.send(path, &[&site.bearer(), &header], None).status)
    };
    let port = site.port;
    for host in [
        format!("example.test:{port}"),
        format!("localhost.example.test:{port}"),
        "localhost:1".into(),
        "null".into(),
    ] {
        assert_eq!(status(format!("Host: {host}")), [403, 403], "{host}");
        assert_eq!(
            status(format!("Origin: http://{host}")),
            [403, 403],
            "{host}"
        );
    }
    assert_eq!(status("Origin: null".into()), [403, 403]);
    assert_eq!(status(format!("Host: localhost:{port}")), [200, 200]);
    assert_eq!(
        status(format!("Origin: http://127.0.0.1:{port}")),
        [200, 200]
    );
}

#[test]
fn a_rename_over_http_only_previews() {
    let site = Site::open();
    let session = site.start_session(&site.mcp_path);
    let answer = site.call(
        &session,
        "rename",
        json!({"symbol": "greet", "to": "hail", "apply": true}),
    );
    assert!(
        answer.contains("2 edits") && answer.contains("only previews"),
        "{answer}"
    );
    assert!(!site.project.read("app.py").contains("hail"));
}

#[test]
fn each_mcp_session_has_its_own_root_and_settings() {
    let site = Site::open();
    let rooted = site.start_session(&site.mcp_path);
    let bare = site.start_session("/mcp?format=json");
    assert!(
        site.call(&rooted, "call_graph", json!({"symbol": "greet"}))
            .contains("2 main  def main(): greet()")
    );
    assert!(
        site.call(&bare, "call_graph", json!({"symbol": "greet"}))
            .contains("No project is active")
    );
    site.call(
        &bare,
        "activate_project",
        json!({"root": site.project.root()}),
    );
    assert!(
        site.call(&bare, "symbol_info", json!({"symbol": "greet"}))
            .starts_with("{\"found\":true")
    );
    assert_eq!(
        site.exchange("DELETE", "/mcp", &[&site.bearer(), &bare], "")
            .status,
        204
    );
}

#[test]
fn the_pages_calls_report_their_errors() {
    let site = Site::open();
    let call = |tool: &str, arguments| {
        site.send(
            &format!("/api/tools/{tool}"),
            &[&site.bearer()],
            Some(arguments),
        )
    };
    let miss = call(
        "symbol_info",
        json!({"symbol": "gret", "root": site.project.root()}),
    );
    assert!(
        miss.status == 404 && miss.body.contains("app.py#greet"),
        "{}",
        miss.body
    );
    assert_eq!(
        [
            call("symbol_info", json!([])).status,
            call("no_such_tool", json!({})).status
        ],
        [400, 400]
    );
}

#[test]
fn the_listener_and_its_token_last_as_long_as_the_daemon() {
    let site = Site::open();
    assert!(site.fgd.run(&["ui"]).contains(&format!(
        "http://127.0.0.1:{}/?token={}",
        site.port, site.token
    )));
    assert!(
        site.fgd
            .try_run(&["ui", "--port", "1"])
            .stderr
            .contains("already")
    );
    site.fgd.stop();

    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let refused = site.fgd.try_run(&[
        "ui",
        "--port",
        &taken.local_addr().unwrap().port().to_string(),
    ]);
    assert!(
        refused.code != Some(0) && refused.stderr.contains("Choose another port"),
        "{refused:?}"
    );
    assert!(!site.fgd.run(&["ui"]).contains(&site.token));
}
