//! What the tools that use the network share: HTTP clients that follow no redirect, and that take
//! their proxy from the connection's variables rather than the daemon's.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use fgd_proto::{Proxy, Settings};
use reqwest::{Client, ClientBuilder, NoProxy, redirect};
use url::{Host, Url};

/// One client for each set of `Options`, so that calls reuse connections and certificate stores.
pub struct Clients<Options>(Mutex<HashMap<Options, Client>>);

impl<Options> Default for Clients<Options> {
    fn default() -> Self {
        Clients(Mutex::default())
    }
}

impl<Options: Eq + Hash> Clients<Options> {
    pub fn get_or_build<Failure>(
        &self,
        options: Options,
        build: impl FnOnce(&Options) -> Result<Client, Failure>,
    ) -> Result<Client, Failure> {
        let mut clients = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(client) = clients.get(&options) {
            return Ok(client.clone());
        }
        let client = build(&options)?;
        clients.insert(options, client.clone());
        Ok(client)
    }
}

/// Fails if the proxy's address is no URL.
pub fn builder(proxy: Option<&Proxy>) -> reqwest::Result<ClientBuilder> {
    // An error means that a provider is installed already.
    #[expect(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but builds without cmake"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // A redirect would carry the request, and any key in it, to an address that nobody has checked.
    let builder = Client::builder()
        .redirect(redirect::Policy::none())
        .no_proxy();
    let Some(proxy) = proxy else {
        return Ok(builder);
    };
    let exceptions = NoProxy::from_string(&proxy.exceptions);
    Ok(builder.proxy(reqwest::Proxy::all(&proxy.address)?.no_proxy(exceptions)))
}

/// A server on this machine is always reached directly.
pub fn proxy_for(url: &Url, settings: &Settings) -> Option<Proxy> {
    if is_loopback(url) {
        return None;
    }
    Proxy::for_scheme(url.scheme(), |name| settings.var(name))
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        Some(Host::Domain(name)) => name == "localhost",
        None => false,
    }
}
