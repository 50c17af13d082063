//! Verified TLS, by the system's authorities or by one exact certificate.

use std::net::TcpStream;
use std::sync::{Arc, OnceLock};

use belay_executor::Result;
use belay_message::{Message, message};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{
    CertificateError, ClientConfig, ClientConnection, DigitallySignedStruct, Error, SignatureScheme, StreamOwned,
};
use sha2::{Digest, Sha256};

use crate::account::Server;

#[derive(Debug)]
struct Verifier {
    system: rustls_platform_verifier::Verifier,
    trusted: Vec<String>,
    rejected: OnceLock<String>,
}

pub fn fingerprint(certificate: &[u8]) -> String {
    hex::encode(Sha256::digest(certificate))
}

pub fn secure(
    mut socket: TcpStream,
    server: &Server,
    trusted: &[String],
) -> Result<StreamOwned<ClientConnection, TcpStream>> {
    let builder = ClientConfig::builder_with_provider(Arc::new(rustls::crypto::aws_lc_rs::default_provider()));
    let builder = builder.with_safe_default_protocol_versions().map_err(|cause| server.fault(cause))?;
    let system = rustls_platform_verifier::Verifier::new(builder.crypto_provider().clone())
        .map_err(|cause| server.fault(cause))?;
    let verifier = Arc::new(Verifier { system, trusted: trusted.to_vec(), rejected: OnceLock::new() });
    let config = builder.dangerous().with_custom_certificate_verifier(verifier.clone()).with_no_client_auth();
    let name = ServerName::try_from(server.host.clone()).map_err(|cause| server.fault(cause))?;
    let mut connection = ClientConnection::new(Arc::new(config), name).map_err(|cause| server.fault(cause))?;
    match connection.complete_io(&mut socket) {
        Ok(_) => Ok(StreamOwned::new(connection, socket)),
        Err(cause) => Err(verifier.rejected.get().map_or_else(
            || server.fault(message!("mail-check-port", cause = Message::of_cause(&cause))),
            |fingerprint| server.untrusted(fingerprint),
        )),
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        status: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let verdict = match (self.trusted.is_empty(), self.trusted.contains(&fingerprint(own))) {
            (true, _) => self.system.verify_server_cert(own, chain, name, status, now),
            (_, true) => Ok(ServerCertVerified::assertion()),
            _ => Err(CertificateError::ApplicationVerificationFailure.into()),
        };
        verdict.inspect_err(|_| drop(self.rejected.set(fingerprint(own))))
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        own: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.system.verify_tls12_signature(message, own, signed)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        own: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.system.verify_tls13_signature(message, own, signed)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.system.supported_verify_schemes()
    }
}
