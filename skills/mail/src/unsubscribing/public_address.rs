//! A stranger's link must not reach this computer or its network.

use std::net::{IpAddr, Ipv4Addr};

use belay_message::message;
use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::NextTimeout;
use url::{Host, Url};

const LOCAL_ENDINGS: [&str; 5] = [".localhost", ".local", ".internal", ".lan", ".arpa"];

/// Checks the very addresses that are then connected to, so a name cannot change in between.
#[derive(Debug)]
pub struct PublicOnly;

impl Resolver for PublicOnly {
    fn resolve(&self, uri: &Uri, config: &Config, timeout: NextTimeout) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let addresses = DefaultResolver::default().resolve(uri, config, timeout)?;
        if addresses.iter().all(|address| is_public(address.ip())) {
            return Ok(addresses);
        }
        Err(std::io::Error::other(message!("unsubscribe-name-is-private")).into())
    }
}

/// As far as the link itself shows, since even looking a name up must wait for approval. The error is its host.
pub fn require_public(url: &Url) -> Result<(), String> {
    let is_public = match url.host() {
        Some(Host::Domain(name)) => {
            let name = name.trim_end_matches('.');
            name.contains('.') && !LOCAL_ENDINGS.iter().any(|ending| name.ends_with(ending))
        }
        Some(Host::Ipv4(address)) => is_public(address.into()),
        Some(Host::Ipv6(address)) => is_public(address.into()),
        None => false,
    };
    if is_public { Ok(()) } else { Err(url.host_str().unwrap_or_default().to_owned()) }
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => {
            let is_reserved =
                matches!(address.octets(), [0 | 224.., ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]);
            !(is_reserved || address.is_private() || address.is_loopback() || address.is_link_local())
        }
        // A network that has only IPv6 reaches the rest through this prefix.
        IpAddr::V6(address) if address.segments().starts_with(&[0x64, 0xff9b, 0, 0, 0, 0]) => {
            is_public(Ipv4Addr::from_bits(address.to_bits() as u32).into())
        }
        // Those two of the global ones are tunnels to any IPv4 address.
        IpAddr::V6(address) => match address.segments() {
            [0x2002, ..] | [0x2001, 0, ..] => false,
            [first, ..] => (0x2000..=0x3fff).contains(&first),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_private_address_is_refused_however_it_is_spelt() {
        let is_allowed = |host: &&str| require_public(&Url::parse(&format!("https://{host}/leave")).unwrap()).is_ok();
        let private = "localhost LOCALHOST. router nas.local 127.0.0.1 2130706433 0x7f.1 0.0.0.0 10.1.2.3 172.16.0.1 \
            192.168.1.1 169.254.0.9 100.64.0.1 [::1] [::] [fd00::1] [fe80::1] [::ffff:10.0.0.1] [64:ff9b::a00:1] \
            [2002:a00:1::] shop.example@10.0.0.1";
        assert_eq!(private.split_whitespace().find(is_allowed), None);
        assert!(["news.shop.example", "203.0.113.7", "[2001:db8::7]"].iter().all(is_allowed));
    }
}
