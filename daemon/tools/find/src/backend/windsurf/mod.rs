//! Windsurf's search model, over an unofficial interface: Connect-RPC and protobuf.

mod frames;
mod key;
mod messages;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use prost::Message as _;
use reqwest::RequestBuilder;
use serde_json::Value;

pub use self::key::extract_windsurf_key;
use self::messages::{ChatMessage, Metadata, RateLimitRequest, SearchRequest, TokenRequest};
use super::http::Http;
use super::{Backend, Message, Reply};
use crate::failure::{Code, Failure};
use crate::options::Options;

const RENEWAL_MARGIN: Duration = Duration::from_secs(60);
const DEFAULT_TOKEN_LIFETIME: Duration = Duration::from_secs(60 * 60);
/// The server is told the deadline, and gets this long to say that it passed.
const DEADLINE_GRACE: Duration = Duration::from_secs(5);

/// Session tokens with their expiry, by address and key.
#[derive(Default)]
pub(super) struct Tokens(Mutex<TokenTable>);

type TokenTable = HashMap<(String, String), (String, SystemTime)>;

pub(super) struct Windsurf<'a> {
    http: Http<'a>,
    options: &'a Options,
    tokens: &'a Tokens,
    anonymous: Metadata,
    signed_in: OnceCell<Result<Metadata, Failure>>,
}

impl Backend for Windsurf<'_> {
    fn complete(&self, history: &[Message], functions: &Value) -> Result<Reply, Failure> {
        let metadata = self.signed_in.get_or_init(|| self.sign_in()).clone()?;
        let reply = self.search(&metadata, history, functions);
        if reply
            .as_ref()
            .is_err_and(|failure| failure.code == Code::Auth)
        {
            self.tokens().retain(|(_, key), _| *key != metadata.api_key);
        }
        reply
    }
}

impl<'a> Windsurf<'a> {
    pub fn new(
        http: Http<'a>,
        options: &'a Options,
        tokens: &'a Tokens,
        app_version: &str,
        server_version: &str,
    ) -> Windsurf<'a> {
        Windsurf {
            http,
            options,
            tokens,
            anonymous: Metadata::new(app_version, server_version),
            signed_in: OnceCell::new(),
        }
    }

    fn sign_in(&self) -> Result<Metadata, Failure> {
        let found = key::find(self.options.key.as_deref());
        let api_key = found
            .map_err(|_| Failure::new(Code::Auth, "no Windsurf key was found"))?
            .key;
        self.http.keep_secret(&api_key);
        let mut metadata = Metadata {
            api_key,
            ..self.anonymous.clone()
        };
        metadata.token = self.token(&metadata)?;
        self.http.keep_secret(&metadata.token);

        let body = RateLimitRequest {
            metadata: metadata.clone(),
            model: self.options.model.clone(),
        }
        .encode_to_vec();
        let request = self.post(
            "exa.api_server_pb.ApiServerService/CheckUserMessageRateLimit",
            "application/proto",
        );
        match self.http.send_once(
            request
                .header("Content-Encoding", "gzip")
                .body(frames::gzip(&body)),
        ) {
            Err(failure) if matches!(failure.code, Code::RateLimited | Code::Cancelled) => {
                Err(failure)
            }
            _ => Ok(metadata),
        }
    }

    fn token(&self, metadata: &Metadata) -> Result<String, Failure> {
        let owner = (self.options.base_url.to_string(), metadata.api_key.clone());
        if let Some((token, expiry)) = self.tokens().get(&owner)
            && *expiry > SystemTime::now() + RENEWAL_MARGIN
        {
            return Ok(token.clone());
        }
        let body = TokenRequest {
            metadata: metadata.clone(),
        }
        .encode_to_vec();
        let reply = self.http.send(|| {
            self.post("exa.auth_pb.AuthService/GetUserJwt", "application/proto")
                .body(body.clone())
        })?;
        let strings = frames::delimited_fields(&reply)
            .unwrap_or_default()
            .into_iter();
        let mut strings = strings.filter_map(|(_, bytes)| str::from_utf8(bytes).ok());
        let token = strings.find(|text| text.starts_with("eyJ") && text.contains('.'));
        let token =
            token.ok_or_else(|| Failure::new(Code::Network, "the sign-in reply holds no token"))?;
        let expiry = expiry(token).unwrap_or_else(|| SystemTime::now() + DEFAULT_TOKEN_LIFETIME);
        self.tokens().insert(owner, (token.to_owned(), expiry));
        Ok(token.to_owned())
    }

    fn search(
        &self,
        metadata: &Metadata,
        history: &[Message],
        functions: &Value,
    ) -> Result<Reply, Failure> {
        let messages = history.iter().map(ChatMessage::from).collect();
        let request = SearchRequest {
            metadata: metadata.clone(),
            messages,
            functions: functions.to_string(),
        };
        let frame = frames::encode(&request.encode_to_vec());
        let stream = self.http.send(|| {
            self.post(
                "exa.api_server_pb.ApiServerService/GetDevstralStream",
                "application/connect+proto",
            )
            .header("Connect-Content-Encoding", "gzip")
            .header("Connect-Accept-Encoding", "gzip")
            .header(
                "Connect-Timeout-Ms",
                self.options.timeout.as_millis().to_string(),
            )
            .timeout(self.options.timeout + DEADLINE_GRACE)
            .body(frame.clone())
        })?;
        let text = frames::reply_text(&stream)
            .map_err(|(code, message)| self.http.failure(code, &message))?;
        Ok(Reply {
            text: self.http.redact(&text),
            ..Reply::default()
        })
    }

    fn post(&self, method: &str, content_type: &str) -> RequestBuilder {
        let request = self
            .http
            .post(method)
            .header("Content-Type", content_type)
            .header("Accept-Encoding", "identity");
        request
            .header("Connect-Protocol-Version", "1")
            .header("User-Agent", "connect-go/1.18.1 (go1.25.5)")
    }

    fn tokens(&self) -> MutexGuard<'_, TokenTable> {
        self.tokens.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The `exp` claim of a JWT.
fn expiry(token: &str) -> Option<SystemTime> {
    let claims = BASE64_URL_SAFE_NO_PAD
        .decode(token.split('.').nth(1)?)
        .ok()?;
    let seconds = serde_json::from_slice::<Value>(&claims).ok()?["exp"].as_u64()?;
    SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds))
}
