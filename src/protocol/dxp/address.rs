//! Opening connections. An address is `[HOST:]PORT`, and the host is the loopback unless it is named.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener, TcpStream, ToSocketAddrs};
use std::time::Duration;

use anyhow::{Context, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub fn listen(address: &str) -> Result<TcpListener> {
    let address = with_host(address);
    TcpListener::bind(&address).with_context(|| format!("cannot listen on {address}"))
}

/// Connects to the first of the host's addresses that answers.
pub fn connect(address: &str) -> Result<TcpStream> {
    let address = with_host(address);
    let attempt = || {
        let mut outcome = Err(ErrorKind::AddrNotAvailable.into());
        for candidate in address.to_socket_addrs()? {
            outcome = outcome.or_else(|_| TcpStream::connect_timeout(&candidate, CONNECT_TIMEOUT));
        }
        outcome
    };
    attempt().with_context(|| format!("cannot connect to {address}"))
}

fn with_host(address: &str) -> String {
    match address.strip_prefix(':').unwrap_or(address) {
        port if !port.contains(':') => format!("{}:{port}", Ipv4Addr::LOCALHOST),
        _ => address.into(),
    }
}
