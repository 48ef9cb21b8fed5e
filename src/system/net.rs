//! Requests to http and https addresses, with the system's certificates and proxies.

use std::io::Read;
use std::sync::Arc;
use std::time::{Duration, Instant};
use ureq::http::{Response, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy};

const MOST_REDIRECTS: usize = 20;

/// What `address` holds, or why it cannot be had. All of it must arrive within `limit`.
pub fn open(address: &str, limit: Duration) -> Result<Box<dyn Read>, String> {
    let started = Instant::now();
    let mut address = address.to_string();
    // Redirects are followed here, because each may need another proxy.
    for _ in 0..=MOST_REDIRECTS {
        let uri: Uri =
            address.replace(' ', "%20").parse().map_err(|_| "the address is malformed")?;
        let response = match get(&uri, limit.saturating_sub(started.elapsed())) {
            Err(ureq::Error::Timeout(_)) => {
                return Err(format!("Timeout of {} seconds was reached", limit.as_secs()));
            }
            response => response.map_err(|cause| cause.to_string())?,
        };
        let status = response.status();
        match response.headers().get("location") {
            _ if status.is_success() => return Ok(Box::new(response.into_body().into_reader())),
            Some(location) if status.is_redirection() => {
                address = resolved(&uri, &String::from_utf8_lossy(location.as_bytes()));
            }
            _ => return Err(format!("HTTP status was '{status}'")),
        }
    }
    Err("too many redirects".into())
}

#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but builds on every platform"
)]
fn get(uri: &Uri, limit: Duration) -> Result<Response<Body>, ureq::Error> {
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(RootCerts::PlatformVerifier);
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .proxy(proxy_for(uri)?)
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_global(Some(limit));
    config.build().new_agent().get(uri).call()
}

/// Where a redirect from `base` leads.
fn resolved(base: &Uri, location: &str) -> String {
    let scheme = base.scheme_str().unwrap_or_default();
    let site = format!("{scheme}://{}", base.authority().map_or("", |site| site.as_str()));
    let folder = base.path().rsplit_once('/').map_or("", |(folder, _)| folder);
    match location {
        _ if location.parse::<Uri>().is_ok_and(|uri| uri.scheme().is_some()) => location.into(),
        _ if location.starts_with("//") => format!("{scheme}:{location}"),
        _ if location.starts_with('/') => format!("{site}{location}"),
        _ if location.starts_with('?') => format!("{site}{}{location}", base.path()),
        _ => format!("{site}{folder}/{location}"),
    }
}

/// As in curl: `http_proxy` or `https_proxy` by the scheme, or else `all_proxy`, for any host that
/// `no_proxy` does not list.
fn proxy_for(uri: &Uri) -> Result<Option<Proxy>, ureq::Error> {
    let setting = |kind: &str| {
        let name = format!("{kind}_proxy");
        let values = [std::env::var(&name), std::env::var(name.to_uppercase())];
        values.into_iter().flatten().find(|value| !value.is_empty())
    };
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']).to_lowercase();
    let covers_host = |entry: &str| {
        let domain = entry.trim().trim_start_matches("*.").trim_start_matches('.').to_lowercase();
        domain == "*" || host == domain || host.ends_with(&format!(".{domain}"))
    };
    if setting("no").is_some_and(|listed| listed.split(',').any(covers_host)) {
        return Ok(None);
    }
    let proxy = uri.scheme_str().and_then(setting).or_else(|| setting("all"));
    proxy.map(|proxy| Proxy::new(&proxy)).transpose()
}
