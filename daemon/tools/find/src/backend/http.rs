//! Requests with a deadline, a size limit, retries and cancellation. Certificates are always
//! verified.

use std::cell::RefCell;

use std::error::Error;
use std::pin::pin;

use std::time::Duration;

use fgd_proto::Proxy;
use fgd_toolkit::ToolError;
use reqwest::{Certificate, Client, RequestBuilder, StatusCode};
use serde_json::Value;
use tokio::runtime::Handle;

use crate::failure::{Code, Failure};
use crate::options::Options;

pub(super) const LARGEST_REPLY: usize = 4 << 20;
const RETRY_PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(2)];
const CANCELLATION_POLL: Duration = Duration::from_millis(50);

pub(super) type Clients = fgd_https::Clients<Route>;

/// What sets one HTTP client apart from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Route {
    proxy: Option<Proxy>,
    /// In PEM form, the authorities that are trusted besides the system's.
    authorities: Vec<u8>,
}

impl Route {
    fn client(&self) -> Result<Client, ToolError> {
        let builder = fgd_https::builder(self.proxy.as_ref()).map_err(|_| {
            ToolError::invalid("The proxy variable holds no URL. Correct or unset it.")
        })?;
        let certificates = Certificate::from_pem_bundle(&self.authorities).map_err(bad_ca_file)?;
        let builder = builder.tls_certs_merge(certificates);
        builder.build().map_err(|error| {
            ToolError::failed(format!(
                "Cannot set up HTTPS: {}. Check FC_CA_FILE.",
                causes(error)
            ))
        })
    }
}

fn bad_ca_file(cause: impl Error) -> ToolError {
    ToolError::invalid(format!(
        "FC_CA_FILE must be the absolute path of a PEM file: {cause}."
    ))
}

pub(super) struct Http<'a> {
    client: Client,
    options: &'a Options,
    cancelled: &'a (dyn Fn() -> bool + Sync),
    secrets: RefCell<Vec<String>>,
}

impl<'a> Http<'a> {
    pub fn new(
        clients: &Clients,
        options: &'a Options,
        cancelled: &'a (dyn Fn() -> bool + Sync),
    ) -> Result<Http<'a>, ToolError> {
        let authorities = options.ca_file.as_ref().map(std::fs::read).transpose();
        let route = Route {
            proxy: options.proxy.clone(),
            authorities: authorities.map_err(bad_ca_file)?.unwrap_or_default(),
        };
        let secrets = RefCell::new(options.key.iter().cloned().collect());
        Ok(Http {
            client: clients.get_or_build(route, Route::client)?,
            options,
            cancelled,
            secrets,
        })
    }

    /// A request to `path` below the base address.
    pub fn post(&self, path: &str) -> RequestBuilder {
        let mut url = self.options.base_url.clone();
        url.set_path(&format!("{}/{path}", url.path().trim_end_matches('/')));
        self.client.post(url).timeout(self.options.timeout)
    }

    /// The body of a successful reply. A server's own fault and a broken connection get two more
    /// tries.
    pub fn send(&self, request: impl Fn() -> RequestBuilder) -> Result<Vec<u8>, Failure> {
        for pause in RETRY_PAUSES {
            match self.attempt(request()) {
                Err((_, true)) => self.wait(async { tokio::time::sleep(pause).await })?,
                outcome => return outcome.map_err(|(failure, _)| failure),
            }
        }
        self.send_once(request())
    }

    pub fn send_once(&self, request: RequestBuilder) -> Result<Vec<u8>, Failure> {
        self.attempt(request).map_err(|(failure, _)| failure)
    }

    /// A failure comes with whether it is worth another try.
    fn attempt(&self, request: RequestBuilder) -> Result<Vec<u8>, (Failure, bool)> {
        match self
            .wait(fetch(request))
            .map_err(|cancelled| (cancelled, false))?
        {
            Ok((_, body)) if body.len() > LARGEST_REPLY => Err((
                self.failure(Code::Network, "the reply is over 4 MiB"),
                false,
            )),
            Ok((status, body)) if status.is_success() => Ok(body),
            Ok((status, body)) => Err((self.refusal(status, &body), status.is_server_error())),
            Err(error) if error.is_timeout() => Err((
                self.failure(Code::Timeout, "the server did not answer in time"),
                false,
            )),
            Err(error) => {
                let is_worth_retrying = !error.is_builder();
                Err((
                    self.failure(Code::Network, &causes(error)),
                    is_worth_retrying,
                ))
            }
        }
    }

    fn refusal(&self, status: StatusCode, body: &[u8]) -> Failure {
        let text = String::from_utf8_lossy(body);
        let code = match status.as_u16() {
            401 | 403 => Code::Auth,
            413 => Code::PayloadTooLarge,
            // How llama.cpp, vLLM and OpenAI say that the prompt does not fit.
            400 if ["context size", "context length", "context_length"]
                .iter()
                .any(|sign| text.contains(sign)) =>
            {
                Code::PayloadTooLarge
            }
            429 => Code::RateLimited,
            _ => Code::Server,
        };
        let json: Value = serde_json::from_slice(body).unwrap_or_default();
        let said = [&json["error"]["message"], &json["error"], &json["message"]]
            .into_iter()
            .find_map(Value::as_str);
        self.failure(
            code,
            &format!("HTTP {} {}", status.as_u16(), said.unwrap_or(&text)),
        )
    }

    fn wait<T>(&self, work: impl Future<Output = T>) -> Result<T, Failure> {
        Handle::current().block_on(async {
            let mut work = pin!(work);
            while !(self.cancelled)() {
                if let Ok(done) = tokio::time::timeout(CANCELLATION_POLL, &mut work).await {
                    return Ok(done);
                }
            }
            Err(Failure::cancelled())
        })
    }

    /// From now on [`Http::redact`] takes this out too.
    pub fn keep_secret(&self, secret: &str) {
        self.secrets.borrow_mut().push(secret.to_owned());
    }

    /// Servers quote what they were sent, keys included.
    pub fn redact(&self, text: &str) -> String {
        // Local servers are given a placeholder such as `x`, which is no secret and is part of many
        // words.
        let secrets = self.secrets.borrow();
        secrets
            .iter()
            .filter(|secret| secret.len() >= 8)
            .fold(text.to_owned(), |text, secret| text.replace(secret, "***"))
    }

    pub fn failure(&self, code: Code, message: &str) -> Failure {
        Failure::new(code, &self.redact(message))
    }
}

/// Stops reading once the body is over the limit.
async fn fetch(request: RequestBuilder) -> reqwest::Result<(StatusCode, Vec<u8>)> {
    let mut response = request.send().await?;
    let mut body = Vec::new();
    while body.len() <= LARGEST_REPLY
        && let Some(chunk) = response.chunk().await?
    {
        body.extend_from_slice(&chunk);
    }
    Ok((response.status(), body))
}

/// Without the URL, which may hold a key.
fn causes(error: reqwest::Error) -> String {
    let error = error.without_url();
    let chain = std::iter::successors(Some(&error as &dyn Error), |&cause| cause.source());
    chain
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(": ")
}
