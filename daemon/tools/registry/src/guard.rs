//! Where a request may go. A graph's address comes from strangers, so it must not lead into the
//! user's own network.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::{fmt, io};

use fgd_proto::Proxy;
use url::{Host, Url};

/// Why an address is not dialled.
#[derive(Debug, PartialEq)]
pub struct Refusal(pub String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "refused, because {}", self.0)
    }
}

impl std::error::Error for Refusal {}

/// What can be judged from the address as it is written. A host name is judged again when it is
/// resolved.
pub fn check_url(url: &Url) -> Result<(), Refusal> {
    let is_inside = match url.host() {
        _ if url.scheme() != "https" => {
            return Err(Refusal("only https addresses are fetched".to_owned()));
        }
        _ if !url.username().is_empty() || url.password().is_some() => {
            return Err(Refusal("the address holds credentials".to_owned()));
        }
        Some(Host::Ipv4(address)) => !is_public(address.into()),
        Some(Host::Ipv6(address)) => !is_public(address.into()),
        Some(Host::Domain(name)) => {
            let last_label = name
                .trim_end_matches('.')
                .rsplit_once('.')
                .map(|(_, label)| label);
            matches!(last_label, None | Some("localhost" | "local" | "internal"))
        }
        None => true,
    };
    if is_inside {
        Err(Refusal(format!(
            "{} is not a public host",
            url.host_str().unwrap_or("it")
        )))
    } else {
        Ok(())
    }
}

type LookupError = Box<dyn std::error::Error + Send + Sync>;

/// The addresses that `resolve` gives for `host`, if every one of them is public.
fn public_addresses(
    host: &str,
    resolve: impl FnOnce(&str) -> io::Result<Vec<SocketAddr>>,
) -> Result<Vec<SocketAddr>, LookupError> {
    let addresses = resolve(host)?;
    match addresses.iter().find(|address| !is_public(address.ip())) {
        Some(inside) => Err(Refusal(format!(
            "{host} resolves to {}, which is not public",
            inside.ip()
        ))
        .into()),
        None => Ok(addresses),
    }
}

fn look_up(host: &str) -> io::Result<Vec<SocketAddr>> {
    Ok((host, 0).to_socket_addrs()?.collect())
}

/// A proxy resolves names itself, so the host is judged before the proxy is asked. GitHub's host,
/// which serves most graphs, needs no look-up: behind a proxy there may be no name service.
pub async fn check_before_proxy(url: &Url) -> Result<(), LookupError> {
    let Some(host) = url.domain().map(str::to_owned) else {
        return Ok(());
    };
    if host == "raw.githubusercontent.com" {
        return Ok(());
    }
    tokio::task::spawn_blocking(move || public_addresses(&host, look_up).map(drop)).await?
}

/// Hands the HTTP client only addresses that were checked, so a name cannot change between the
/// check and the dial.
pub struct PublicResolver {
    /// The user's own choice, which may well be inside their network.
    proxy_host: Option<String>,
}

impl PublicResolver {
    pub fn beside(proxy: Option<&Proxy>) -> PublicResolver {
        let host_of = |proxy: &Proxy| {
            let without_scheme = proxy.address.rsplit("://").next()?;
            let url = Url::parse(&format!("http://{without_scheme}")).ok()?;
            url.domain().map(str::to_owned)
        };
        PublicResolver {
            proxy_host: proxy.and_then(host_of),
        }
    }
}

impl reqwest::dns::Resolve for PublicResolver {
    fn resolve(&self, name: reqwest::dns::Name) -> reqwest::dns::Resolving {
        let is_proxy = self.proxy_host.as_deref() == Some(name.as_str());
        let resolve = move || {
            if is_proxy {
                Ok(look_up(name.as_str())?)
            } else {
                public_addresses(name.as_str(), look_up)
            }
        };
        Box::pin(async {
            let addresses = tokio::task::spawn_blocking(resolve).await??;
            Ok(Box::new(addresses.into_iter()) as reqwest::dns::Addrs)
        })
    }
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let is_reserved = matches!(
        address.octets(),
        [0, ..]
            | [100, 64..=127, ..]
            | [192, 0, 0, _]
            | [192, 88, 99, _]
            | [198, 18..=19, ..]
            | [224..=255, ..]
    );
    !(is_reserved
        || address.is_private()
        || address.is_loopback()
        || address.is_link_local()
        || address.is_documentation())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    let embedded =
        |high: u16, low: u16| is_public_v4(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)));
    match address.segments() {
        // NAT64 and 6to4 carry an IPv4 address.
        [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => embedded(high, low),
        // Protocol assignments such as Teredo, and documentation.
        [0x2001, 0..0x200 | 0xdb8, ..] | [0x3fff, 0..0x1000, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No test here dials or looks up anything: the resolver is a list.
    fn resolves_to_public(addresses: &str) -> bool {
        let addresses = addresses
            .split(' ')
            .map(|address| SocketAddr::new(address.parse().unwrap(), 0));
        public_addresses("graphs.example", |_| Ok(addresses.collect())).is_ok()
    }

    #[test]
    fn a_name_is_refused_when_it_resolves_inside() {
        let inside = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.2 169.254.1.1 172.16.0.1 \
             172.31.255.255 192.0.0.8 192.168.0.1 198.18.0.1 203.0.113.1 224.0.0.1 \
             255.255.255.255 :: ::1 fc00::1 fd12::1 fe80::1 fec0::1 ff02::1 ::ffff:10.0.0.1 \
             ::10.0.0.1 64:ff9b::a00:1 2002:7f00:1:: 2001::1 2001:db8::1";
        for address in inside.split_whitespace() {
            assert!(!resolves_to_public(address), "{address}");
        }
        for address in [
            "11.0.0.1",
            "172.32.0.1",
            "100.128.0.1",
            "2a00::1",
            "::ffff:11.0.0.1",
            "64:ff9b::b00:1",
        ] {
            assert!(resolves_to_public(address), "{address}");
        }
    }

    #[test]
    fn one_private_address_among_public_ones_is_enough_to_refuse() {
        assert!(resolves_to_public("11.0.0.1 2a00::1"));
        assert!(!resolves_to_public("11.0.0.1 10.0.0.1 2a00::1"));
    }

    #[test]
    fn an_address_is_judged_in_every_spelling() {
        let check = |url: &str| check_url(&Url::parse(url).unwrap());
        let refused = "http://graphs.example/g file:///g https://localhost/g \
             https://LOCALHOST./g https://a.localhost/g https://printer.local/g \
             https://db.internal/g https://intranet/g https://127.1/g https://2130706433/g \
             https://0x7f.1/g https://[::1]/g https://[::ffff:7f00:1]/g \
             https://user:word@graphs.example/g";
        for url in refused.split_whitespace() {
            assert!(check(url).is_err(), "{url}");
        }
        assert_eq!(check("https://graphs.example:8443/g.json"), Ok(()));
    }
}
