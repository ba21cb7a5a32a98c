//! One HTTP download: guarded redirects, retries, and caps on time and size.

use std::error::Error;

use std::time::{Duration, Instant};

use fgd_https::Clients;
use fgd_proto::Proxy;
use fgd_toolkit::Settings;
use reqwest::header::{self, HeaderName};
use reqwest::{Client, Response, StatusCode, Url};
use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;

use crate::guard::{PublicResolver, Refusal, check_before_proxy};
use crate::source::Address;

/// The registry's own limit for a graph.
pub const MAX_DOCUMENT_BYTES: usize = 50 << 20;
pub const TIME_LIMIT: Duration = Duration::from_secs(20);
const CONNECT_LIMIT: Duration = Duration::from_secs(5);
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const CANCEL_POLL: Duration = Duration::from_millis(100);
const MAX_REDIRECTS: usize = 5;

/// What all the downloads of one tool call share.
pub struct Allowance<'a> {
    pub runtime: Handle,
    pub deadline: Instant,
    /// The caller's, for its proxy variables.
    pub settings: &'a Settings,
    pub cancelled: &'a (dyn Fn() -> bool + Sync),
}

/// What lets a server answer "not modified".
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Validators {
    etag: Option<String>,
    last_modified: Option<String>,
}

pub enum Reply {
    NotModified,
    Body(Vec<u8>, Validators),
}

pub enum Failure {
    /// The network or the server is in trouble; later may be better.
    Passing(String),
    Final(String),
}

#[derive(Default)]
pub struct Downloader {
    clients: Clients<Route>,
}

/// What sets one HTTP client apart from another.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Route {
    is_trusted: bool,
    proxy: Option<Proxy>,
}

impl Downloader {
    pub fn get(
        &self,
        address: &Address,
        known: &Validators,
        retries: u32,
        allowance: &Allowance<'_>,
    ) -> Result<Reply, Failure> {
        let attempts = async {
            for retry in 0..retries {
                match self.follow(address, known, allowance.settings).await {
                    Err(Failure::Passing(_)) => {
                        tokio::time::sleep(FIRST_PAUSE * 3_u32.pow(retry)).await
                    }
                    outcome => return outcome,
                }
            }
            self.follow(address, known, allowance.settings).await
        };
        allowance.runtime.block_on(async {
            let mut attempts = std::pin::pin!(attempts);
            while Instant::now() < allowance.deadline {
                if (allowance.cancelled)() {
                    return Err(Failure::Final("the call was cancelled".to_owned()));
                }
                if let Ok(outcome) = tokio::time::timeout(CANCEL_POLL, &mut attempts).await {
                    return outcome;
                }
            }
            Err(Failure::Passing(format!(
                "it did not arrive within {} s",
                TIME_LIMIT.as_secs()
            )))
        })
    }

    async fn follow(
        &self,
        address: &Address,
        known: &Validators,
        settings: &Settings,
    ) -> Result<Reply, Failure> {
        let mut url = address.url.clone();
        for _ in 0..=MAX_REDIRECTS {
            address
                .check(&url)
                .map_err(|refusal| Failure::Final(format!("a redirect was {refusal}")))?;
            let route = Route::to(&url, address.trusts(&url), settings);
            if route.proxy.is_some() && !route.is_trusted {
                let checked = check_before_proxy(&url).await;
                checked.map_err(|cause| Failure::from_cause(&*cause))?;
            }
            let mut request = self
                .clients
                .get_or_build(route, Route::client)?
                .get(url.clone());
            for (name, value) in [
                (header::IF_NONE_MATCH, &known.etag),
                (header::IF_MODIFIED_SINCE, &known.last_modified),
            ] {
                if let Some(value) = value {
                    request = request.header(name, value);
                }
            }
            let response = request.send().await?;
            let status = response.status();
            let answered = || format!("the server answered {status}");
            match header_of(&response, header::LOCATION).and_then(|next| url.join(&next).ok()) {
                _ if status == StatusCode::NOT_MODIFIED => return Ok(Reply::NotModified),
                _ if status.is_success() => return read_body(response).await,
                Some(next) if status.is_redirection() => url = next,
                _ if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS => {
                    return Err(Failure::Passing(answered()));
                }
                _ => return Err(Failure::Final(answered())),
            }
        }
        Err(Failure::Final(format!(
            "it redirects more than {MAX_REDIRECTS} times"
        )))
    }
}

impl Route {
    fn to(url: &Url, is_trusted: bool, settings: &Settings) -> Route {
        let proxy = fgd_https::proxy_for(url, settings);
        Route { is_trusted, proxy }
    }

    fn client(&self) -> Result<Client, Failure> {
        let mut builder = fgd_https::builder(self.proxy.as_ref())
            .map_err(|_| Failure::Final("the proxy variable holds no URL".to_owned()))?
            .connect_timeout(CONNECT_LIMIT)
            .pool_max_idle_per_host(0)
            .user_agent(concat!("fgd/", env!("CARGO_PKG_VERSION")));
        if !self.is_trusted {
            builder = builder.dns_resolver(PublicResolver::beside(self.proxy.as_ref()));
        }
        Ok(builder.build()?)
    }
}

async fn read_body(mut response: Response) -> Result<Reply, Failure> {
    let validators = Validators {
        etag: header_of(&response, header::ETAG),
        last_modified: header_of(&response, header::LAST_MODIFIED),
    };
    let mut body = Vec::new();
    let announced = response.content_length().unwrap_or(0);
    while announced.max(body.len() as u64) <= MAX_DOCUMENT_BYTES as u64 {
        let Some(chunk) = response.chunk().await? else {
            return Ok(Reply::Body(body, validators));
        };
        body.extend_from_slice(&chunk);
    }
    Err(Failure::Final(too_large()))
}

pub fn too_large() -> String {
    format!("it is larger than {} MiB", MAX_DOCUMENT_BYTES >> 20)
}

fn header_of(response: &Response, name: HeaderName) -> Option<String> {
    Some(response.headers().get(name)?.to_str().ok()?.to_owned())
}

fn root_cause<'e>(error: &'e (dyn Error + 'static)) -> &'e (dyn Error + 'static) {
    error.source().map_or(error, root_cause)
}

impl Failure {
    fn from_cause(cause: &(dyn Error + 'static)) -> Failure {
        if cause.is::<Refusal>() {
            Failure::Final(cause.to_string())
        } else {
            Failure::Passing(cause.to_string())
        }
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Failure {
        Failure::from_cause(root_cause(&error.without_url()))
    }
}
